// What non-local means' kernels and their native twin share. Both add in the same order.
#pragma once

#include <numbers>

#include "voxels.hpp"

namespace filters {

struct Patches {
  Extent radius;
  Extent search;
  /// The sum of squared differences that noise alone gives.
  double expected;
  /// From the rest of that sum to the weight's exponent.
  double scale;

  /// Of the exponential that patch_weights.kernel describes.
  static constexpr double steps_per_unit = 0x1p20 / std::numbers::ln2;

  /// scikit-image leaves the first voxel along each axis out of a patch.
  [[nodiscard]] int64_t first_tap(int axis) const { return std::min<int64_t>(1 - radius[axis], 0); }
  [[nodiscard]] int64_t taps(int axis) const { return radius[axis] - first_tap(axis) + 1; }

  [[nodiscard]] int64_t offset_count() const {
    return (2 * search[VX_X] + 1) * (2 * search[VX_Y] + 1) * (2 * search[VX_Z] + 1);
  }
  [[nodiscard]] Extent offset(int64_t index) const {
    Extent steps{};
    for (int axis = VX_X; axis <= VX_Z; index /= 2 * search[axis++] + 1) {
      steps[axis] = index % (2 * search[axis] + 1) - search[axis];
    }
    return steps;
  }
};

void patch_means_on_host(const vx::Call& call, const Patches& patches, const Padded& padded);

}  // namespace filters
