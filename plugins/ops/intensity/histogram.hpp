// The histogram that automatic thresholds use: a bin for each value of an 8- or 16-bit image, and
// otherwise 256 bins with NumPy's edges. Values that are not finite are left out. An operation that
// uses it has the inputs image, min and max.
#pragma once

#include "tally.hpp"

namespace intensity {

int64_t histogram_bytes(const vx::Step& step, const vx_device_info& device,
                        const vx_region& region);
void count_tile(const vx::Call& call, const vx::StateWriter& state);

/// The greatest value of the image's type that is not above a bin's centre, or a place between two.
vx_scalar level_of_bin(const vx::Call& call, double bin);

/// Completes an internal operation whose `run` finds the histogram's Counts in its state.
inline vx::Operation from_histogram(vx::Operation operation) {
  operation.inputs = {{"image"}, {"min", "", VX_VALUE_SCALAR}, {"max", "", VX_VALUE_SCALAR}};
  operation.flags = vx::on_every_device | VX_OPERATION_READS_ROWS | VX_OPERATION_INTERNAL;
  operation.tiling = VX_TILING_MERGE;
  operation.scratch_bytes = histogram_bytes;
  operation.partial = count_tile;
  operation.merge = add_counts;
  return operation;
}

}  // namespace intensity
