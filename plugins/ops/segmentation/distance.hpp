// One axis of the squared distance transform: each voxel gets the least, over its line, of a value
// plus `weight` times the squared distance to it (Felzenszwalb and Huttenlocher, 2012).
#pragma once

#include <voxloom/sdk/operation.hpp>

namespace segmentation {

/// The tile as layers of `places` rows of `stride` columns, with a line in each column.
struct Lines {
  int64_t stride;
  int64_t places;
  int64_t layers;
  float weight;
};

void spread_on_host(const vx::Call& call, const Lines& lines);

}  // namespace segmentation
