// The native twin of bilateral.kernel, for float32.
#pragma once

#include "voxels.hpp"

namespace filters {

/// Differences of this many `range_sigma` have no weight, and those below fall into so many steps.
inline constexpr double range_sigmas = 4;
inline constexpr int range_steps = 100;

struct BilateralSteps {
  float per_value;
  /// The least difference in each step, up to `range_steps`.
  std::vector<float> starts;
};

struct BilateralTaps {
  std::vector<int32_t> offsets;
  std::vector<double> weights;
};

void bilateral_on_host(const vx::Call& call, const Padded& padded, const BilateralTaps& taps,
                       const BilateralSteps& range);

}  // namespace filters
