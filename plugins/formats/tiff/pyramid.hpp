// Smaller versions of an image.
#pragma once

#include "stack.hpp"

namespace tiff_format {

/// Replaces the series by the level that the option `level` names. `pages` are those of the file.
void choose_level(const vx::File& file, const Pages& pages, Series& series);

}  // namespace tiff_format
