#include "index_map.hpp"

namespace geometry {
namespace {

int64_t stride_along(const vx_region& region, int axis) {
  int64_t stride = 1;
  for (int faster = 0; faster < axis; ++faster) {
    stride *= region.extent[faster];
  }
  return stride;
}

/// The least index that stands for one of `low` to `high`.
int64_t least_index(int64_t low, int64_t high, int64_t length, uint32_t border) {
  if (border != VX_BORDER_REFLECT && border != VX_BORDER_MIRROR) {
    return low;
  }
  int64_t least = length;
  for (int64_t index = low; index <= high && least > 0; ++index) {
    least = std::min(least, vx::border_index(index, length, border));
  }
  return least;
}

}  // namespace

vx::Needed IndexMap::needed(const vx_image_info& input, const vx_region& region) const {
  vx::Needed result{};
  for (int axis = 0; axis < VX_AXIS_COUNT; ++axis) {
    const int source = sources[axis];
    const int64_t length = input.shape[source];
    const int64_t span = region.extent[axis] - 1;
    const int64_t low =
        first[axis] + step[axis] * (region.start[axis] + (step[axis] < 0 ? span : 0));
    const int64_t extent = result.region.extent[source] = std::min(span + 1, length);
    if (low >= 0 && low + span < length) {
      result.region.start[source] = low;
    } else if (border == VX_BORDER_WRAP) {
      result.region.start[source] = vx::border_index(low, length, border);
      result.periodic |= vx::axis_bit(source);
    } else {
      result.region.start[source] =
          std::clamp<int64_t>(least_index(low, low + span, length, border), 0, length - extent);
    }
  }
  return result;
}

void IndexMap::copy(const vx::Call& call, uint32_t input, const vx_region& part) const {
  const vx_region& held = call.input_region(input);
  const vx_region& region = call.region();
  // The elements from the start of the input's region, or -1 outside a constant border.
  const auto source_offset = [&](int axis, int64_t index) -> int64_t {
    const int source = sources[axis];
    const int64_t length = call.input(input).shape[source];
    const int64_t place = vx::border_index(first[axis] + step[axis] * index, length, border);
    return place < 0 ? -1
                     : vx::border_index(place - held.start[source], length, VX_BORDER_WRAP) *
                           stride_along(held, source);
  };
  Gather gather{.outside = outside};
  for (const int axis : {VX_X, VX_Y}) {
    std::vector<int32_t>& offsets = axis == VX_X ? gather.columns : gather.rows;
    for (int64_t index = 0; index < part.extent[axis]; ++index) {
      offsets.push_back(static_cast<int32_t>(source_offset(axis, part.start[axis] + index)));
    }
  }
  const int64_t layers = part.extent[VX_Z] * part.extent[VX_C] * part.extent[VX_T];
  for (int64_t layer = 0; layer < layers; ++layer) {
    int64_t from = 0;
    int64_t to = 0;
    int64_t rest = layer;
    for (int axis = 0; axis < VX_AXIS_COUNT; ++axis) {
      int64_t index = part.start[axis];
      if (axis >= VX_Z) {
        index += rest % part.extent[axis];
        rest /= part.extent[axis];
        const int64_t offset = source_offset(axis, index);
        from = std::min(from, offset) < 0 ? -1 : from + offset;
      }
      to += (index - region.start[axis]) * stride_along(region, axis);
    }
    gather.layers.push_back(static_cast<int32_t>(from));
    gather.layers.push_back(static_cast<int32_t>(to));
  }
  run_gather(call, input, gather);
}

}  // namespace geometry
