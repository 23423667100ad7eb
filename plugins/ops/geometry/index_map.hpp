// Copying voxels to other indices, which is exact in every type.
#pragma once

#include "gather.hpp"
#include "grids.hpp"

namespace geometry {

/// The output's index i along an axis is `first + step * i` along the input's axis `sources[axis]`.
struct IndexMap {
  Sources sources = {VX_X, VX_Y, VX_Z, VX_C, VX_T};
  std::array<int64_t, VX_AXIS_COUNT> first{};
  std::array<int64_t, VX_AXIS_COUNT> step = {1, 1, 1, 1, 1};
  uint32_t border = VX_BORDER_NEAREST;
  /// For a constant border.
  vx_scalar outside = vx::scalar(0);

  void reverse(int axis, const vx_image_info& input) {
    first[axis] = input.shape[sources[axis]] - 1;
    step[axis] = -1;
  }

  /// As large for every tile of one size, because the planner budgets by a few of them.
  [[nodiscard]] vx::Needed needed(const vx_image_info& input, const vx_region& region) const;
  /// Fills `part` of the call's region from an input.
  void copy(const vx::Call& call, uint32_t input, const vx_region& part) const;
};

/// Gives a body to an operation that copies its one input.
template <IndexMap (*map_of)(const vx::Step&)>
vx::Operation copying(vx::Operation operation) {
  operation.flags |= vx::on_every_device;
  operation.tiling = VX_TILING_LOCAL;
  operation.input_region = [](const vx::Step& step, uint32_t, const vx_region& region) {
    return map_of(step).needed(step.input(), region);
  };
  operation.scratch_bytes = gather_bytes;
  operation.run = [](const vx::Call& call) { map_of(call).copy(call, 0, call.region()); };
  return operation;
}

}  // namespace geometry
