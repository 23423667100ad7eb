#pragma once

#include <voxloom/sdk/operation.hpp>

namespace pictures {

vx::Operation phantom();
vx::Operation overlay();
vx::Operation pick_plane();
vx::Operation paint_overlay();

/// Those that choose a plane of a volume.
std::vector<vx::Parameter> plane_parameters();

}  // namespace pictures
