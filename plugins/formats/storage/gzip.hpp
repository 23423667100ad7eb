// Compression on all threads.
#pragma once

#include <initializer_list>

#include "storage/file.hpp"

namespace storage {

/// Appends the pieces as one gzip stream, whose bytes do not depend on the number of threads.
void append_gzip(const vx_host* host, const File& file,
                 std::initializer_list<std::string_view> pieces);

}  // namespace storage
