#pragma once

#include <voxloom/sdk/operation.hpp>

namespace segmentation {

vx::Operation label();
vx::Operation distance();
vx::Operation distance_along();
vx::Operation signed_distance();
vx::Operation expand_labels();
vx::Operation grow_along();
vx::Operation thin();
vx::Operation skeletonize();

}  // namespace segmentation
