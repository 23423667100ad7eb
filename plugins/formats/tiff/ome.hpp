// The OME-XML in an OME-TIFF, after the 2016-06 schema.
#pragma once

#include "stack.hpp"

namespace tiff_format::ome {

bool describes(std::string_view description);
/// An image of the set that `file` belongs to. A file of XML alone is a listing without pages.
Series read(const vx::File& file, const Listing& listing, const vx_sink* warnings);
std::string description(const Stack& stack);

}  // namespace tiff_format::ome
