// Files whose names count: slice_001.tif, slice_002.tif and so on.
#pragma once

#include <optional>

#include "io/source_files.hpp"

namespace voxloom::host {

struct NumberField {
  size_t start;
  size_t length;
};

/// The first "%d" or "%03d" in a name. Either stands for any run of digits.
std::optional<NumberField> number_field(std::string_view name);

/// Why an output cannot have this name, or nothing. The name is as the user typed it, since what a
/// wildcard brings in is literal.
std::string fault_in_output_name(const std::string& typed);

/// The files that a path with a number field stands for, in no order.
Paths files_numbered_like(const std::filesystem::path& pattern);

/// Sorts files by the one number in which their names differ. Throws, naming `subject`, if they
/// differ in more, or if a number is missing or comes twice.
Paths in_number_order(Paths files, const std::filesystem::path& subject);

}  // namespace voxloom::host
