// The kinds of reader.
#pragma once

#include "io/file_name.hpp"
#include "io/image_reader.hpp"

namespace voxloom::host {

ReaderPointer open_file(const FileName& file, const vx_format& format, Services& services,
                        const vx_shared_format* sharing = nullptr);

/// Numbered `files` as one image, stacked along z or the option `axis`.
ReaderPointer open_sequence(FileName name, Paths files, Registry& registry, Services& services);

}  // namespace voxloom::host
