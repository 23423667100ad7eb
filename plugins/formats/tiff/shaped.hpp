// tifffile's description of an array: {"shape": [...], "axes": "..."}, where the axes are optional.
#pragma once

#include "stack.hpp"

namespace tiff_format::shaped {

/// Whether the array has a directory for its first page alone.
bool is_truncated(const std::string& description);
/// `stack` starts as one page, and stays so if the description tells nothing about these pages.
bool read(const Page& first, int64_t pages, Stack& stack, const vx_sink* warnings);

}  // namespace tiff_format::shaped
