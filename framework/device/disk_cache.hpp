// Compiled kernels on disk. Any number of processes may share the folder.
#pragma once

#include <filesystem>
#include <string>

namespace voxloom::host {

/// Empty when the entry is missing or damaged.
std::string read_cache_entry(const std::filesystem::path& folder, const std::string& key);
/// The entry appears whole or not at all. Throws if the folder cannot be written.
void write_cache_entry(const std::filesystem::path& folder, const std::string& key,
                       const std::string& contents);

}  // namespace voxloom::host
