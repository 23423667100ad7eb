// How a Zarr array lies in its folder, and arithmetic on its chunks.
#pragma once

#include <filesystem>
#include <optional>

#include <voxloom/sdk/image.hpp>

#include "codecs.hpp"
#include "storage/boxes.hpp"

namespace zarr {

/// A number for each axis of an image, x first.
using PerAxis = std::array<int64_t, VX_AXIS_COUNT>;
inline constexpr PerAxis ones = {1, 1, 1, 1, 1};

/// Blosc holds no more, and a chunk must fit in memory on every thread.
inline constexpr int64_t largest_chunk_bytes = 2'000'000'000;

inline int64_t product(const PerAxis& lengths) {
  return lengths[0] * lengths[1] * lengths[2] * lengths[3] * lengths[4];
}

/// Many chunks in one file, with an index of where each lies.
struct Sharding {
  PerAxis chunks = ones;
  /// Between the index's entries.
  PerAxis strides{};
  std::vector<Codec> index_codecs{};
  bool index_swapped = false;
  bool index_at_end = true;
};

struct Array {
  std::filesystem::path folder;
  vx_type type = VX_UINT8;
  bool boolean = false;
  /// Whether the byte order is not the machine's.
  bool swapped = false;
  /// One element, in the machine's byte order.
  std::array<char, 8> fill{};
  /// The image's axis for each dimension of the array.
  std::vector<int> axes;
  PerAxis shape = ones;
  PerAxis chunk = ones;
  /// In elements, within a decoded chunk.
  PerAxis strides{};
  std::vector<Codec> codecs;
  std::optional<Sharding> sharding;
  std::string key_prefix;
  char key_separator = '/';

  [[nodiscard]] int64_t chunk_bytes() const { return product(chunk) * vx::type_bytes(type); }

  /// The name of a chunk's or a shard's file, by its place in the grid of those.
  [[nodiscard]] std::string key(const PerAxis& cell) const {
    std::string name = key_prefix;
    for (const int axis : axes) {
      if (!name.empty()) {
        name += key_separator;
      }
      name += std::to_string(cell[axis]);
    }
    return name;
  }

  [[nodiscard]] vx_region whole() const {
    vx_region region{};
    std::ranges::copy(shape, region.extent);
    return region;
  }

  /// A chunk at the edge reaches past the array.
  [[nodiscard]] vx_region box(const PerAxis& cell) const {
    vx_region region{};
    for (int axis = 0; axis < VX_AXIS_COUNT; ++axis) {
      region.start[axis] = cell[axis] * chunk[axis];
      region.extent[axis] = chunk[axis];
    }
    return region;
  }

  /// The places of the chunks that a region touches.
  [[nodiscard]] vx_region cells(const vx_region& region) const {
    vx_region result{};
    for (int axis = 0; axis < VX_AXIS_COUNT; ++axis) {
      result.start[axis] = region.start[axis] / chunk[axis];
      result.extent[axis] =
          vx::divide_up(region.start[axis] + region.extent[axis], chunk[axis]) - result.start[axis];
    }
    return result;
  }
};

/// The element of a region that has this number, with x fastest.
inline PerAxis element_of(const vx_region& region, int64_t number) {
  PerAxis place{};
  for (int axis = 0; axis < VX_AXIS_COUNT; number /= region.extent[axis++]) {
    place[axis] = region.start[axis] + number % region.extent[axis];
  }
  return place;
}

/// Elements in memory: those of `box`, `strides` apart.
struct Source {
  const char* data;
  vx_region box;
  PerAxis strides = storage::strides_of(box);
};

/// Chunks may be missing, but a few lines of metadata must not stand for weeks of work. Throws if a
/// huge array has next to no files.
void require_some_chunks(const Array& array);

/// Copies `part` into the dense pixels of `box`.
void copy_part(const Source& from, const vx_region& part, char* pixels, const vx_region& box,
               vx_type type);

}  // namespace zarr
