// Copying voxels by tables of offsets, which is exact in every type.
#pragma once

#include <voxloom/sdk/operation.hpp>

namespace geometry {

/// Each voxel comes from the sum of the offsets of its column, row and layer within the input's
/// region, or is `outside` if one is negative.
struct Gather {
  std::vector<int32_t> columns{};
  std::vector<int32_t> rows{};
  /// Each layer's source, and its offset within the call's region.
  std::vector<int32_t> layers{};
  vx_scalar outside = vx::scalar(0);

  [[nodiscard]] int64_t depth() const { return std::ssize(layers) / 2; }
  /// Whether neighbouring layers share the source's cache lines, and are best made together.
  [[nodiscard]] bool has_close_layers() const {
    return depth() > 1 && std::abs(layers[2] - layers[0]) == 1;
  }
};

/// Writes to the call's output.
void run_gather(const vx::Call& call, uint32_t input, const Gather& gather);
/// The scratch memory of that.
int64_t gather_bytes(const vx::Step&, const vx_device_info&, const vx_region& region);

/// The native twin of gather.kernel.
void gather_on_host(const vx::Call& call, uint32_t input, const Gather& gather);

}  // namespace geometry
