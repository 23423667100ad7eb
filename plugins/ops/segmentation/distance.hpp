// The squared distance transform, an axis at a time. Along x, each voxel gets `weight` times the
// squared distance to a voxel that is not set. Along the others, it gets the least, over its line,
// of a value plus that.
//
// Most voxels find that least value near them, by a search that suits vectors. A line where one
// does not takes the lower envelope of its parabolas instead (Felzenszwalb and Huttenlocher, 2012),
// in a time that does not depend on the distances.
#pragma once

#include <voxloom/sdk/operation.hpp>

namespace segmentation {

/// A thread's loop turns in one launch. Drivers cut long ones short, or reset the display.
inline constexpr int64_t most_turns = 30'000;

/// The tile as layers of `places` rows of `stride` columns, with a line in each column.
struct Lines {
  int64_t stride;
  int64_t places;
  int64_t layers;
  float weight;
};

/// For lines along x, from a mask of uint8.
void start_on_host(const vx::Call& call, const Lines& lines);
void start_with_kernels(const vx::Call& call, const Lines& lines);

void spread_on_host(const vx::Call& call, const Lines& lines);
void spread_with_kernels(const vx::Call& call, const Lines& lines);

}  // namespace segmentation
