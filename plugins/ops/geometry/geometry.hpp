#pragma once

#include <voxloom/sdk/operation.hpp>

namespace geometry {

vx::Operation set_geometry();
vx::Operation resample();

}  // namespace geometry
