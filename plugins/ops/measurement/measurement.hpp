#pragma once

#include <voxloom/sdk/plugin.hpp>

namespace measurement {

inline constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

inline std::vector<vx::Port> one_table() { return {{"table", "", VX_VALUE_TABLE}}; }

/// A voxel's volume, or its area in 2D. A sheared grid's voxels are smaller than their spacing
/// says.
double voxel_size(const vx_image_info& image);

vx::Operation measure();
void add_shape(vx::Plugin& plugin);
void add_pairs(vx::Plugin& plugin);
void add_overlap(vx::Plugin& plugin);
void add_points(vx::Plugin& plugin);
void add_surface_distance(vx::Plugin& plugin);
void add_agreement(vx::Plugin& plugin);

}  // namespace measurement
