// Sizes, shapes and tables as text.
#pragma once

#include <voxloom/image.hpp>

namespace presentation {

using Words = std::vector<std::string>;

std::string joined(const Words& words, std::string_view separator = " ");
/// Pads each column to its widest cell.
std::string rows_text(const std::vector<Words>& rows, std::string_view indent = "");
std::string size_text(int64_t bytes);
/// "uint16 zyx 30x512x512"
std::string shape_text(const voxloom::ImageInfo& info);
/// A JSON object as an indented outline, with a paragraph for each of its keys.
std::string outline_text(const std::string& json);

}  // namespace presentation
