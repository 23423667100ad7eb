// The native twin of gather.kernel.
#pragma once

#include <voxloom/sdk/operation.hpp>

namespace geometry {

/// As the kernel's arguments.
struct Gather {
  std::span<const int32_t> columns;
  std::span<const int32_t> rows;
  /// Each layer's source and target.
  std::span<const int32_t> layers;
  int64_t target_width;
  vx_scalar outside;
};

void gather_on_host(const vx::Call& call, uint32_t input, const Gather& gather);

}  // namespace geometry
