// Which format serves a file.
#pragma once

#include "plugin/registry.hpp"

namespace voxloom::host {

/// By its extension, or else by its first bytes.
const vx_format& format_to_read(Registry& registry, const std::filesystem::path& file);
/// By its extension. `kind` is VX_VALUE_IMAGE, or else the file is to hold a table.
const vx_format& format_to_write(Registry& registry, const std::filesystem::path& file,
                                 uint32_t kind);

/// A file's name, less the extension of a known format or else its last one.
std::string stem_of(Registry& registry, const std::filesystem::path& file);

}  // namespace voxloom::host
