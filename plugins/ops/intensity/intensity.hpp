#pragma once

#include <voxloom/sdk/operation.hpp>

namespace intensity {

vx::Operation image_range();
vx::Operation otsu_level();
vx::Operation threshold_otsu();

/// Groups for a kernel whose threads each stride through a tile, four voxels at a time.
inline int64_t striding_groups(int64_t voxels, int64_t group_size) {
  return std::clamp<int64_t>(voxels / (32 * group_size), 1, 1024);
}

}  // namespace intensity
