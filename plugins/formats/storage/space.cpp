#include "storage/space.hpp"

namespace storage {
namespace {

/// Whether the first `rank` axes and the origin need only that many coordinates.
bool lies_within(const Space& space, int rank) {
  for (int row = rank; row < 3; ++row) {
    for (int axis = 0; axis < rank; ++axis) {
      if (std::abs(space.steps[axis][row]) > 1e-7 * length(space.steps[axis])) {
        return false;
      }
    }
    if (space.origin[row] != 0) {
      return false;
    }
  }
  return true;
}

}  // namespace

Space Space::scaled(const Vector& factors) const {
  Space result = *this;
  for (int row = 0; row < 3; ++row) {
    result.origin[row] *= factors[row];
    for (Vector& step : result.steps) {
      step[row] *= factors[row];
    }
  }
  return result;
}

Vector direction_of(const vx_image_info& info, int axis) {
  return {info.direction[axis], info.direction[3 + axis], info.direction[6 + axis]};
}

Space space_of(const vx_image_info& info) {
  const double scale = vx::millimetres(info.unit);
  Space space;
  for (int axis = 0; axis < vx::spatial_rank(info); ++axis) {
    space.origin[axis] = info.origin[axis] * scale;
    for (int row = 0; row < 3; ++row) {
      space.steps[axis][row] = direction_of(info, axis)[row] * info.spacing[axis] * scale;
    }
  }
  return space;
}

bool is_sheared(const vx_image_info& info) {
  return std::ranges::any_of(std::array{0, 1, 2}, [&](int axis) {
    return std::abs(dot(direction_of(info, axis), direction_of(info, (axis + 1) % 3))) > 1e-4;
  });
}

void place(vx_image_info& info, const Space& space, const vx_sink* warnings) {
  const int stored_rank = vx::spatial_rank(info);
  int rank = stored_rank;
  for (; !lies_within(space, rank); ++rank) {
    vx::set_axis(info, rank, 1);
  }
  for (int axis = 0; axis < rank; ++axis) {
    Vector step = space.steps[axis];
    if (axis == VX_Z && info.shape[VX_Z] == 1 && dot(step, step) == 0) {
      step = cross(direction_of(info, VX_X), direction_of(info, VX_Y));
    }
    info.spacing[axis] = length(step);
    if (!std::isnormal(info.spacing[axis])) {
      throw vx::file_error(
          vx::text("its spacing along ", vx::axis_letters[axis], " is ", info.spacing[axis]));
    }
    // The sums turn -0 into 0.
    info.origin[axis] = space.origin[axis] + 0.0;
    for (int row = 0; row < rank; ++row) {
      info.direction[3 * row + axis] = step[row] / info.spacing[axis] + 0.0;
    }
  }
  const double volume =
      dot(cross(direction_of(info, VX_X), direction_of(info, VX_Y)), direction_of(info, VX_Z));
  if (std::abs(volume) < 1e-6) {
    throw vx::file_error("its header is damaged: the directions of its axes are not independent");
  }
  if (is_sheared(info)) {
    vx::warn(warnings, "its grid is sheared: its axes are not at right angles, and stay so");
  }
}

void drop_plain_z(vx_image_info& info) {
  if (info.shape[VX_Z] == 1 && info.spacing[VX_Z] == 1 &&
      direction_of(info, VX_Z) == Vector{0, 0, 1} && info.origin[VX_Z] == 0 &&
      info.direction[6] == 0 && info.direction[7] == 0) {
    info.axes &= ~vx::axis_bit(VX_Z);
  }
}

void drop_filler_z(vx_image_info& info) {
  if (vx::has_axis(info, VX_C) || vx::has_axis(info, VX_T)) {
    drop_plain_z(info);
  }
}

}  // namespace storage
