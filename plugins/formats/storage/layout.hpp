// Pixels whose axes lie in another order than an image's.
#pragma once

#include <cstring>
#include <memory>
#include <utility>

#include <voxloom/sdk/image.hpp>
#include <voxloom/sdk/parallel.hpp>

namespace storage {

/// Every axis once, fastest first.
using AxisOrder = std::array<int, VX_AXIS_COUNT>;

inline constexpr AxisOrder image_order = {VX_X, VX_Y, VX_Z, VX_C, VX_T};
inline constexpr AxisOrder interleaved_order = {VX_C, VX_X, VX_Y, VX_Z, VX_T};

/// Copies `count` elements of `bytes` each. The steps are in elements.
inline void copy_strided(const char* from, int64_t from_step, char* to, int64_t to_step,
                         int64_t count, int64_t bytes) {
  const auto copy = [&]<class T>(T) {
    constexpr int64_t size = sizeof(T);
    for (int64_t index = 0; index < count; ++index) {
      std::memcpy(to + index * to_step * size, from + index * from_step * size, size);
    }
  };
  if (from_step == 1 && to_step == 1) {
    std::memcpy(to, from, count * bytes);
    return;
  }
  switch (bytes) {
    case 1: return copy(uint8_t{});
    case 2: return copy(uint16_t{});
    case 4: return copy(uint32_t{});
    default: return copy(uint64_t{});
  }
}

/// The distance in elements between neighbours along each axis.
using Strides = std::array<int64_t, VX_AXIS_COUNT>;

/// Of a region that is stored densely in that order.
inline Strides strides_of(const vx_region& region, const AxisOrder& order = image_order) {
  Strides strides{};
  int64_t stride = 1;
  for (const int axis : order) {
    strides[axis] = std::exchange(stride, stride * region.extent[axis]);
  }
  return strides;
}

/// Whether both put the box's elements in the same places.
inline bool agree_on(const vx_region& box, const Strides& a, const Strides& b) {
  return std::ranges::all_of(image_order,
                             [&](int axis) { return box.extent[axis] == 1 || a[axis] == b[axis]; });
}

/// The elements from the corner of `outer` to that of `part`.
inline int64_t distance_to(const vx_region& part, const vx_region& outer, const Strides& strides) {
  int64_t distance = 0;
  for (const int axis : image_order) {
    distance += (part.start[axis] - outer.start[axis]) * strides[axis];
  }
  return distance;
}

/// Of two regions that meet.
inline vx_region shared_part(const vx_region& a, const vx_region& b) {
  vx_region part{};
  for (const int axis : image_order) {
    part.start[axis] = std::max(a.start[axis], b.start[axis]);
    part.extent[axis] =
        std::min(a.start[axis] + a.extent[axis], b.start[axis] + b.extent[axis]) - part.start[axis];
  }
  return part;
}

/// Copies a box of elements of `bytes` each. Both pointers are at its corner.
inline void copy_box(const vx_region& box, const char* from, const Strides& from_strides, char* to,
                     const Strides& to_strides, int64_t bytes) {
  // Rows are along x, unless that makes them short.
  constexpr int64_t short_row = 8;
  const auto along = box.extent[VX_X] >= short_row
                         ? int64_t{VX_X}
                         : std::ranges::max_element(box.extent) - std::begin(box.extent);
  for (int64_t row = 0; row < vx::element_count(box) / box.extent[along]; ++row) {
    int64_t source = 0;
    int64_t target = 0;
    int64_t rest = row;
    for (int axis = 0; rest > 0; ++axis) {
      const int64_t extent = axis == along ? 1 : box.extent[axis];
      source += rest % extent * from_strides[axis];
      target += rest % extent * to_strides[axis];
      rest /= extent;
    }
    copy_strided(from + source * bytes, from_strides[along], to + target * bytes, to_strides[along],
                 box.extent[along], bytes);
  }
}

/// How a file lays out a whole image.
class Layout {
 public:
  Layout(const vx_host* host, const vx_image_info& info, const AxisOrder& order)
      : host_(host), info_(info), strides_(strides_of(vx::whole(info), order)) {}

  /// Fills `pixels` through `read(char* stored)`.
  template <class Read>
  void load(void* pixels, const Read& read) const {
    if (is_plain()) {
      read(static_cast<char*>(pixels));
      return;
    }
    const auto stored = std::make_unique_for_overwrite<char[]>(vx::byte_count(info_));
    read(stored.get());
    copy(stored.get(), strides_, static_cast<char*>(pixels), strides_of(vx::whole(info_)));
  }

  /// Hands `pixels` to `write(std::string_view stored)`.
  template <class Write>
  void store(const void* pixels, const Write& write) const {
    const auto bytes = static_cast<size_t>(vx::byte_count(info_));
    if (is_plain()) {
      write(std::string_view(static_cast<const char*>(pixels), bytes));
      return;
    }
    const auto stored = std::make_unique_for_overwrite<char[]>(bytes);
    copy(static_cast<const char*>(pixels), strides_of(vx::whole(info_)), stored.get(), strides_);
    write(std::string_view(stored.get(), bytes));
  }

 private:
  [[nodiscard]] bool is_plain() const {
    return agree_on(vx::whole(info_), strides_, strides_of(vx::whole(info_)));
  }

  void copy(const char* from, const Strides& from_strides, char* to,
            const Strides& to_strides) const {
    constexpr int64_t elements_per_task = 1 << 20;
    const vx_region all = vx::whole(info_);
    const int64_t bytes = vx::type_bytes(info_.type);
    const int64_t height = info_.shape[VX_Y];
    vx::parallel_ranges(host_, height,
                        vx::divide_up(elements_per_task, vx::element_count(all) / height),
                        [&](int64_t first, int64_t last, int) {
                          vx_region rows = all;
                          rows.extent[VX_Y] = last - first;
                          copy_box(rows, from + first * from_strides[VX_Y] * bytes, from_strides,
                                   to + first * to_strides[VX_Y] * bytes, to_strides, bytes);
                        });
  }

  const vx_host* host_;
  vx_image_info info_;
  Strides strides_;
};

}  // namespace storage
