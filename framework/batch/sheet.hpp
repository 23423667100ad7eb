// CSV and TSV files as spreadsheets save them.
#pragma once

#include <filesystem>

#include "yaml/node.hpp"

namespace voxloom::host {

/// Scalars, without the blanks around them.
using SheetRow = std::vector<Node>;

/// The rows that hold anything. Cells are parted by the tabs, semicolons or commas of the first
/// row.
std::vector<SheetRow> read_sheet(const std::filesystem::path& file);

}  // namespace voxloom::host
