// One step of a pyramid.
#pragma once

#include "plan.hpp"

namespace zarr {

/// Fills the dense pixels of `box` from `finer`, which is dense and starts at a block's corner.
/// `steps` are 1 or 2. A block at the edge has only the voxels that exist.
void downsample(const Source& finer, const PerAxis& steps, Downsampling method, vx_type type,
                char* pixels, const vx_region& box);

}  // namespace zarr
