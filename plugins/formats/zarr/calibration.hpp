// An image's geometry, from OME-NGFF's units and coordinate transformations.
#pragma once

#include "node.hpp"

namespace zarr {

/// `info` has its axes already, and `axes` has the one for each dimension.
void calibrate(const Json& multiscale, const Json& dataset, const std::vector<int>& axes,
               vx_image_info& info, const vx_sink* warnings);

}  // namespace zarr
