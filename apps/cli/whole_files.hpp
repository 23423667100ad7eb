// Small files that are read or written in one piece.
#pragma once

#include <filesystem>
#include <string>

namespace cli {

/// Empty if it cannot be read.
std::string contents_of(const std::filesystem::path& file);

/// The file appears whole or not at all, and its folder is created.
void write_text_file(const std::filesystem::path& file, const std::string& text);

/// Whether it ends in .html or .htm, in any letter case.
bool names_page(const std::filesystem::path& file);

}  // namespace cli
