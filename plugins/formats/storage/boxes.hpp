// Boxes of elements in memory, with their axes in any order.
#pragma once

#include <cstring>
#include <span>
#include <utility>

#include <voxloom/sdk/image.hpp>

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

/// Of a region that is stored densely in that order, fastest first. Axes that it leaves out get 0.
inline Strides strides_of(const vx_region& region, std::span<const int> order = image_order) {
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

/// Unless the two meet, it has an extent below 1.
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
  std::array<int64_t, VX_AXIS_COUNT> place{};
  int64_t source = 0;
  int64_t target = 0;
  for (int64_t rows = vx::element_count(box) / box.extent[along]; rows > 0; --rows) {
    copy_strided(from + source * bytes, from_strides[along], to + target * bytes, to_strides[along],
                 box.extent[along], bytes);
    for (const int axis : image_order) {
      if (axis != along && ++place[axis] < box.extent[axis]) {
        source += from_strides[axis];
        target += to_strides[axis];
        break;
      }
      const int64_t steps_back = axis == along ? 0 : box.extent[axis] - 1;
      source -= steps_back * from_strides[axis];
      target -= steps_back * to_strides[axis];
      place[axis] = 0;
    }
  }
}

}  // namespace storage
