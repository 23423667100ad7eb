// The OME-XML in an OME-TIFF, after the 2016-06 schema.
#pragma once

#include "stack.hpp"

namespace tiff_format::ome {

bool describes(std::string_view description);
/// `stack` starts as one page. Gives the page of each plane of the file's first image.
Pages read(std::string_view description, const Pages& pages, Stack& stack, const vx_sink* warnings);
std::string description(const Stack& stack);

}  // namespace tiff_format::ome
