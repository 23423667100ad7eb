// The native twin of sample.kernel, for linear interpolation in float32.
#pragma once

#include <voxloom/sdk/operation.hpp>

namespace geometry {

/// As the kernel's arguments.
struct Places {
  std::span<const int64_t> terms;
  int bits;
  int spare_bits;
  uint32_t first_shift;
  uint32_t shifted_axes;
};

/// The source must be at least two voxels wide.
void sample_on_host(const vx::Call& call, const Places& places);

}  // namespace geometry
