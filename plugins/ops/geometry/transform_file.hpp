#pragma once

#include "grids.hpp"

namespace geometry {

/// Reads a linear transform of `rank` dimensions, or a composite of them, from ITK's text format.
/// Errors blame the parameter `transform`.
Affine read_transform(const std::string& path, int rank);

}  // namespace geometry
