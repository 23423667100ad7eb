// A mask's set voxels, which the device finds.
#pragma once

#include "measurement.hpp"

namespace measurement {

struct SetVoxels {
  /// Within the tile, ascending.
  std::vector<uint32_t> indices;
  std::vector<double> values;
};

/// `mask` is an input of type uint8, and `source` the one that gives the values.
SetVoxels find_set_voxels(const vx::Call& call, uint32_t mask, uint32_t source);

/// Completes an operation that makes a table from set voxels. Its states are joined end to end.
vx::Operation over_set_voxels(vx::Operation operation);

}  // namespace measurement
