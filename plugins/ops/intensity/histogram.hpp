// The histogram that automatic thresholds use: a bin for each value of an 8- or 16-bit image, and
// otherwise 256 bins with NumPy's edges. Values that are not finite are left out. An operation that
// uses it has the inputs image, min and max.
#pragma once

#include <voxloom/sdk/operation.hpp>

namespace intensity {

using Counts = std::vector<uint64_t>;

int64_t histogram_bytes(const vx::Step& step, const vx_device_info& device,
                        const vx_region& region);
void count_tile(const vx::Call& call, const vx::StateWriter& state);
void add_counts(const vx::Step& step, vx::States states, bool complete,
                const vx::StateWriter& merged);

/// The greatest value of the image's type that is not above a bin's centre.
vx_scalar level_of_bin(const vx::Call& call, int64_t bin);

}  // namespace intensity
