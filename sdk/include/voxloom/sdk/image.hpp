// Arithmetic on image descriptions, regions and borders.
#pragma once

#include <algorithm>
#include <array>
#include <string>

#include <voxloom/abi/image.h>
#include <voxloom/sdk/abi_struct.hpp>
#include <voxloom/sdk/types.hpp>

namespace vx {

inline constexpr std::string_view axis_letters = "xyzct";

constexpr uint32_t axis_bit(int axis) { return 1U << static_cast<uint32_t>(axis); }
constexpr bool has_axis(const vx_image_info& info, int axis) {
  return (info.axes & axis_bit(axis)) != 0;
}

constexpr int spatial_rank(const vx_image_info& info) {
  return 1 + (has_axis(info, VX_Y) ? 1 : 0) + (has_axis(info, VX_Z) ? 1 : 0);
}

/// One voxel along x, with the identity's geometry.
constexpr vx_image_info blank_info(vx_type type = VX_UINT8) {
  auto info = sized<vx_image_info>();
  info.type = type;
  info.axes = axis_bit(VX_X);
  std::ranges::fill(info.shape, 1);
  std::ranges::fill(info.spacing, 1.0);
  info.direction[0] = info.direction[4] = info.direction[8] = 1;
  return info;
}

constexpr void set_axis(vx_image_info& info, int axis, int64_t length) {
  info.axes |= axis_bit(axis);
  info.shape[axis] = length;
}

/// The axes present, slowest first: "zyx".
inline std::string axes_text(const vx_image_info& info) {
  std::string letters;
  for (int axis = VX_T; axis >= VX_X; --axis) {
    if (has_axis(info, axis)) {
      letters += axis_letters[axis];
    }
  }
  return letters;
}

/// Millimetres in one unit; 1 for an image without a unit.
constexpr double millimetres(uint32_t unit) {
  constexpr std::array<double, 4> factors = {1, 1, 1e-3, 1e-6};
  return factors.at(unit);
}

constexpr vx_region whole(const vx_image_info& info) {
  vx_region region{};
  std::ranges::copy(info.shape, region.extent);
  return region;
}

constexpr int64_t element_count(const vx_region& region) {
  int64_t count = 1;
  for (const int64_t extent : region.extent) {
    count *= extent;
  }
  return count;
}

constexpr int64_t byte_count(const vx_image_info& info) {
  return element_count(whole(info)) * type_bytes(info.type);
}

constexpr bool same_region(const vx_region& a, const vx_region& b) {
  return std::ranges::equal(a.start, b.start) && std::ranges::equal(a.extent, b.extent);
}

constexpr int64_t divide_up(int64_t value, int64_t divisor) {
  return (value + divisor - 1) / divisor;
}
constexpr int64_t round_up(int64_t value, int64_t step) { return divide_up(value, step) * step; }

/// A part of a region, as the longest runs of elements that are contiguous within that region.
class Runs {
 public:
  Runs(const vx_region& outer, const vx_region& part)
      : outer_(outer), part_(part), length_(part.extent[VX_X]) {
    while (joined_ < VX_AXIS_COUNT && part.extent[joined_ - 1] == outer.extent[joined_ - 1]) {
      length_ *= part.extent[joined_++];
    }
  }

  [[nodiscard]] int64_t length() const { return length_; }
  [[nodiscard]] int64_t count() const { return element_count(part_) / length_; }
  /// The index of a run's first element within the outer region.
  [[nodiscard]] int64_t start(int64_t run) const {
    int64_t index = 0;
    int64_t stride = 1;
    for (int axis = 0; axis < VX_AXIS_COUNT; ++axis) {
      index += (part_.start[axis] - outer_.start[axis]) * stride;
      if (axis >= joined_) {
        index += run % part_.extent[axis] * stride;
        run /= part_.extent[axis];
      }
      stride *= outer_.extent[axis];
    }
    return index;
  }

 private:
  vx_region outer_;
  vx_region part_;
  int64_t length_;
  int joined_ = 1;
};

/// The index in [0, length) that stands for `index`, or -1 where a constant border gives zero.
constexpr int64_t border_index(int64_t index, int64_t length, uint32_t border) {
  if (index >= 0 && index < length) {
    return index;
  }
  if (border == VX_BORDER_CONSTANT) {
    return -1;
  }
  if (border == VX_BORDER_NEAREST || length == 1) {
    return index < 0 ? 0 : length - 1;
  }
  const int64_t repeated_end = border == VX_BORDER_REFLECT ? 1 : 0;
  const int64_t period = border == VX_BORDER_WRAP ? length : 2 * (length - 1 + repeated_end);
  const int64_t phase = (index % period + period) % period;
  return phase < length ? phase : period - repeated_end - phase;
}

}  // namespace vx
