// Sampling an image at places that an affine map gives, by ITK's rules: the image reaches half a
// voxel past its outer centres, and a place halfway between two voxels is nearest the later.
//
// A step's first input is the image. A second gives only its grid. Any further ones are int64
// images that shift each place along x, y and z.
#pragma once

#include "grids.hpp"

namespace geometry {

/// From the output's indices to the input's.
using MapOf = Affine (*)(const vx::Step&);

/// No shift may be larger, so that sums fit 64 bits. It leads outside any image.
inline constexpr double largest_shift = 0x1p55;

/// The bits of fraction in places and shifts. Throws if the map reaches too far to leave enough.
int fraction_bits(const Affine& map, const vx_image_info& input, const vx_image_info& output);

/// `interpolation` and `outside`, after the others.
std::vector<vx::Parameter> with_sampling_parameters(std::vector<vx::Parameter> others);

/// Gives the result, whose grid is set, its type, and checks the step.
void finish_sampled(const vx::Step& step, const Affine& map, vx_image_info& result);

/// Gives a body to an operation with those parameters. `map_of` must be static.
vx::Operation sampling(const MapOf* map_of, vx::Operation operation);

}  // namespace geometry
