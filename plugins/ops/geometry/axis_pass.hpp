// One axis of a separable resampling, on any device.
#pragma once

#include <voxloom/sdk/operation.hpp>

namespace geometry {

/// Each result along the axis is a weighted sum of `taps` neighbours from its entry of `firsts` on.
template <class Weight>
struct AxisPass {
  int axis;
  /// Of the source. The target's differs along the axis, where it has a voxel for each of `firsts`.
  vx_region region;
  int64_t taps;
  std::vector<int32_t> firsts{};
  std::vector<Weight> weights{};

  [[nodiscard]] int64_t stride() const {
    return (axis > VX_X ? region.extent[VX_X] : 1) * (axis > VX_Y ? region.extent[VX_Y] : 1);
  }
  [[nodiscard]] vx_region target_region() const {
    vx_region target = region;
    target.extent[axis] = std::ssize(firsts);
    return target;
  }
};

using Voxels = vx::Scratch<std::byte>;

/// `Weight` is the output's type. A null source is the call's input, and a null target its output.
template <class Weight>
void run_pass(const vx::Call& call, const AxisPass<Weight>& pass, const Voxels* source,
              const Voxels* target);

/// The native twin of resample_axis.kernel, for float32. It gives the same bits.
void run_pass_on_host(const vx::Call& call, const AxisPass<float>& pass, const Voxels* source,
                      const Voxels* target);

}  // namespace geometry
