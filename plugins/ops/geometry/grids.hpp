// Where voxels lie, and what becomes of that when axes are cut, moved or dropped.
#pragma once

#include <voxloom/sdk/operation.hpp>

namespace geometry {

inline constexpr int64_t longest_axis = 1 << 30;

using Point = std::array<double, 3>;

/// point → matrix × point + offset. The matrix is stored by rows.
struct Affine {
  std::array<Point, 3> matrix = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  Point offset{};

  [[nodiscard]] Point operator()(const Point& point) const;
};

/// The right one is applied first.
Affine operator*(const Affine& second, const Affine& first);
/// In `unit`, if both that and the image's are known, and else in the image's own numbers.
Affine index_to_point(const vx_image_info& image, uint32_t unit = VX_UNIT_NONE);
Affine point_to_index(const vx_image_info& image);

/// Puts the first voxel where the voxel at `index` was.
void move_origin(vx_image_info& image, const Point& index);

/// For each axis of a result, the axis of the input that it was. Each is there once.
using Sources = std::array<int, VX_AXIS_COUNT>;

/// The image whose `axes` come from those sources. If they are the input's spatial axes in another
/// order, each voxel keeps its place.
vx_image_info rearranged(const vx_image_info& input, const Sources& sources, uint32_t axes);

/// The spatial axes after a dropped one move up.
Sources sources_without(int axis);
vx_image_info without_axis(const vx_image_info& input, int axis);

/// Its choice is a VX_X to VX_T.
vx::Parameter axis_parameter(const char* help, const char* preset = nullptr);
/// The step's `axis`, which its first input must have.
int present_axis(const vx::Step& step);

/// The parameter's number as a voxel of the type. Throws if that would change it.
vx_scalar voxel_value(const vx::Step& step, const char* parameter, vx_type type);

}  // namespace geometry
