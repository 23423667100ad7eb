// Gets files from the system's cache onto their disk.
#pragma once

#include <filesystem>

namespace voxloom::host {

/// Waits for all files below `folder`. Network file systems report a full disk or quota only now.
std::error_code flush_files(const std::filesystem::path& folder);

}  // namespace voxloom::host
