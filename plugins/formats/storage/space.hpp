// The patient space of medical formats.
#pragma once

#include <voxloom/sdk/format.hpp>

#include "storage/vector.hpp"

namespace storage {

/// point = origin + the sum of steps[axis] * index[axis].
struct Space {
  std::array<Vector, 3> steps = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  Vector origin{};

  /// Multiplies each coordinate: by {-1, -1, 1} between RAS and LPS.
  [[nodiscard]] Space scaled(const Vector& factors) const;
};

/// In LPS and millimetres.
Space space_of(const vx_image_info& info);
Vector direction_of(const vx_image_info& info, int axis);
bool is_sheared(const vx_image_info& info);

/// Sets the geometry from a space in LPS, and warns of shear. An image that does not lie in the
/// plane of its own axes gains axes of length 1, so that it keeps its place.
void place(vx_image_info& info, const Space& space, const vx_sink* warnings);

/// Removes a z axis that is there only because the format always has three.
void drop_plain_z(vx_image_info& info);
/// Removes a z axis that a format needed only in order to have t or c after it.
void drop_filler_z(vx_image_info& info);

}  // namespace storage
