// Reading made-up files through format plugins.
#pragma once

#include <voxloom/abi/plugin.h>

#include "harness.hpp"

namespace fuzz {

using Formats = std::vector<const vx_format*>;

Formats formats_of(vx_plugin_entry entry);
/// Those of plugins that were built for fuzzing, by names such as "tiff".
Formats load_formats(const std::vector<std::string>& plugins);

/// Opens a name in the folder, which may have options, and reads some of its pixels. The format
/// must print nothing, keep to the folder, and give the same pixels in a part as in the whole.
void try_reading(const vx_format& format, const std::string& name);

/// Writes the input's parts as files, and reads the one that the first names, which is not written.
void try_files(const Formats& formats, std::string_view input);

}  // namespace fuzz
