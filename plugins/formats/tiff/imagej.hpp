// ImageJ's description of hyperstacks and their calibration.
#pragma once

#include "stack.hpp"

namespace tiff_format::imagej {

/// Pixels per unit along x and y, as in the resolution tags; 0 where a tag is absent.
using Resolution = std::array<float, 2>;

bool describes(std::string_view description);
/// `stack` starts as one page.
void read(std::string_view description, const Resolution& resolution, int64_t pages, Stack& stack,
          const vx_sink* warnings);
std::string description(const Stack& stack);

}  // namespace tiff_format::imagej
