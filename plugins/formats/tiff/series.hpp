// Finding the image that the user asks for among a file's pages.
#pragma once

#include "stack.hpp"

namespace tiff_format {

/// Follows the options `series` and `level`.
Series open_series(const vx::File& file, const vx_sink* warnings);

}  // namespace tiff_format
