// Bytes on disk under a key, such as compiled kernels. Any number of processes may share a folder.
#pragma once

#include <filesystem>
#include <string>

namespace voxloom::host {

/// Empty when the entry is missing or damaged.
std::string read_entry(const std::filesystem::path& folder, const std::string& key);
/// The entry appears whole or not at all. Throws if the folder cannot be written.
void write_entry(const std::filesystem::path& folder, const std::string& key,
                 const std::string& contents);

}  // namespace voxloom::host
