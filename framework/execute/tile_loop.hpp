// Spreads a volume's tiles over the lanes of a stage's devices.
#pragma once

#include "device/lane.hpp"
#include "plan/plan.hpp"

namespace voxloom::host {

using TileWork = std::function<void(const vx_region& tile, Lane& lane)>;

/// Each lane has a thread and takes the next tile when it is free, so that one tile's transfers
/// overlap another's kernels. The first failure stops the rest and is thrown.
void for_each_tile(const Stage& stage, const vx_region& volume, const TileWork& work);

}  // namespace voxloom::host
