// ImageJ's description of hyperstacks and their calibration.
#pragma once

#include "stack.hpp"

namespace tiff_format::imagej {

bool describes(std::string_view description);
/// `stack` starts as one page, and may end with more planes than a file of one page has pages.
void read(std::string_view description, const Resolution& resolution, int64_t pages, Stack& stack,
          const vx_sink* warnings);
std::string description(const Stack& stack);

}  // namespace tiff_format::imagej
