// Text files as editors save them.
#pragma once

#include <filesystem>
#include <string>

namespace voxloom::host {

/// The text as UTF-8 without a byte-order mark; UTF-16 with a mark is converted. A file that is
/// missing, binary or longer than `most_bytes` is the user's mistake.
std::string read_text_file(const std::filesystem::path& file, size_t most_bytes);

}  // namespace voxloom::host
