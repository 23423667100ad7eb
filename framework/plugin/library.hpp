// Shared libraries. This is the only part of the host that loads one.
#pragma once

#include <filesystem>

#include "plugin/descriptors.hpp"
#include "plugin/services.hpp"

namespace voxloom::host {

bool is_library(const std::filesystem::path& file);

/// The folder of the plugins that came with the host library.
std::filesystem::path bundled_plugin_folder();

/// Loads a plugin for good. Throws the cause, without the file's name, if that fails.
Descriptors load_plugin(const std::filesystem::path& file, Services& services);

}  // namespace voxloom::host
