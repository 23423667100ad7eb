// Means of blocks in one pass on the CPU, for results in float32.
#pragma once

#include <voxloom/sdk/operation.hpp>

namespace geometry {

void bin_on_host(const vx::Call& call, const std::array<int64_t, 3>& factor);

}  // namespace geometry
