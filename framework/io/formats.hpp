// Which format serves a file.
#pragma once

#include "plugin/registry.hpp"

namespace voxloom::host {

/// The formats whose plugins load.
std::vector<const vx_format*> usable_formats(Registry& registry);

/// By its extension, or else by its contents. Null for a folder that no format knows.
const vx_format* format_to_read(Registry& registry, const std::filesystem::path& file);
/// Whether a format that reads images has the file's extension.
bool has_image_extension(Registry& registry, const std::filesystem::path& file);
/// By its extension. `kind` is VX_VALUE_IMAGE, or else the file is to hold a table.
const vx_format& format_to_write(Registry& registry, const std::filesystem::path& file,
                                 uint32_t kind);

/// A file's name, less the extension of a known format or else a file's last one.
std::string stem_of(Registry& registry, const std::filesystem::path& file);

}  // namespace voxloom::host
