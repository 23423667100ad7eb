#include "plan.hpp"

#include "storage/numbers.hpp"

namespace zarr {
namespace {

/// About a million voxels.
PerAxis default_chunk(const vx_image_info& info) {
  const int64_t depth = std::min<int64_t>(info.shape[VX_Z], 64);
  int64_t side = 1024;
  while (side * side * depth > 1 << 20) {
    side /= 2;
  }
  return {info.shape[VX_Y] == 1 ? side * side : side, side, depth, 1, 1};
}

PerAxis chunk_of(const vx::File& file, const vx_image_info& info) {
  PerAxis chunk = default_chunk(info);
  if (const std::optional<std::string> option = file.option("chunk")) {
    std::istringstream stream(*option + 'x');
    int axis = 0;
    for (std::string part; std::getline(stream, part, 'x'); ++axis) {
      const int64_t length = storage::number_in<int64_t>(part).value_or(0);
      if (length < 1 || axis > VX_Z) {
        throw vx::invalid(
            vx::text("the option 'chunk' cannot be '", *option,
                     "'; it is one length, as in 64, or x, y and z, as in 256x256x32"));
      }
      chunk[axis] = length;
    }
    chunk[VX_Y] = axis == 1 ? chunk[VX_X] : chunk[VX_Y];
    chunk[VX_Z] = axis == 1 ? chunk[VX_X] : axis == 2 ? 1 : chunk[VX_Z];
  }
  return chunk;
}

std::vector<Codec> codecs_of(const vx::File& file) {
  const std::string name = file.choice("compression", {"blosc", "zstd", "gzip", "none"});
  if (name == "none") {
    return {};
  }
  return {name == "blosc" ? Codec::blosc : name == "zstd" ? Codec::zstd : Codec::gzip};
}

Downsampling downsampling_of(const vx::File& file, vx_type type) {
  const std::string name = file.choice("downsample", {"auto", "mean", "mode", "nearest"});
  if (name == "mode" || (name == "auto" && (type == VX_UINT32 || type == VX_UINT64))) {
    return Downsampling::mode;
  }
  return name == "nearest" ? Downsampling::nearest : Downsampling::mean;
}

/// Thick slices stay until the other axes have caught up with them.
Level halved(Level level, const vx_image_info& info) {
  PerAxis& shape = level.array.shape;
  const auto spacing = [&](int axis) { return info.spacing[axis] * level.factors[axis]; };
  const bool halve_z =
      spacing(VX_Z) < 2 * std::max(spacing(VX_X), spacing(VX_Y)) || shape[VX_X] * shape[VX_Y] == 1;
  for (int axis = 0; axis < (halve_z ? 3 : 2); ++axis) {
    level.factors[axis] *= shape[axis] > 1 ? 2 : 1;
    shape[axis] = vx::divide_up(shape[axis], 2);
  }
  return level;
}

}  // namespace

Plan::Plan(const vx::File& file, const vx_image_info& image)
    : folder(file.path()),
      info(image),
      version_3(file.choice("version", {"0.4", "0.5"}) == "0.5"),
      downsampling(downsampling_of(file, image.type)) {
  constexpr int64_t overview_length = 256;
  const std::optional<int64_t> count = file.integer("levels", 1, 32);
  Level level;
  Array& array = level.array;
  array.type = info.type;
  array.codecs = codecs_of(file);
  array.key_prefix = version_3 ? "c" : "";
  array.chunk = chunk_of(file, info);
  std::ranges::copy(info.shape, array.shape.begin());
  for (int axis = VX_T; axis >= VX_X; --axis) {
    // OME-Zarr needs two axes of space.
    if (vx::has_axis(info, axis) || axis == VX_Y) {
      array.axes.push_back(axis);
    }
  }
  for (;; level = halved(level, info)) {
    array.folder = folder / std::to_string(levels.size());
    for (int axis = 0; axis < VX_AXIS_COUNT; ++axis) {
      array.chunk[axis] = std::min(array.chunk[axis], array.shape[axis]);
    }
    array.strides = storage::strides_of(array.box({}));
    levels.push_back(level);
    const int64_t longest = std::max(array.shape[VX_X], array.shape[VX_Y]);
    if (count ? std::ssize(levels) == *count || longest * array.shape[VX_Z] == 1
              : longest <= overview_length) {
      break;
    }
  }
  if (levels[0].array.chunk_bytes() > largest_chunk_bytes) {
    throw vx::invalid(vx::text("a chunk would take ", levels[0].array.chunk_bytes(),
                               " bytes; choose a 'chunk' of 2 GB or less"));
  }
}

}  // namespace zarr
