#pragma once

#include <voxloom/sdk/operation.hpp>

namespace segmentation {

vx::Operation label();
vx::Operation distance();
vx::Operation distance_along();

}  // namespace segmentation
