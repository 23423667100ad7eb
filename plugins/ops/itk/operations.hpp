#pragma once

#include <voxloom/sdk/operation.hpp>

namespace through_itk {

vx::Operation curvature_flow();
vx::Operation n4_bias();
vx::Operation register_image();
vx::Operation register_transform();

/// Refuses an image with fewer than `least` voxels along x, y, or a z of more than one plane.
inline void require_length(const vx_image_info& image, int64_t least, const char* name) {
  for (int axis = VX_X; axis <= (image.shape[VX_Z] > 1 ? VX_Z : VX_Y); ++axis) {
    if (image.shape[axis] < least) {
      throw vx::invalid(vx::text("the ", name, " has a length of ", image.shape[axis], " along ",
                                 vx::axis_letters[axis], ", but this needs at least ", least,
                                 " along each axis of a plane or volume"));
    }
  }
}

}  // namespace through_itk
