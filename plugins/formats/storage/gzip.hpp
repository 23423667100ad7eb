// Compression on all threads.
#pragma once

#include "storage/pixel_writer.hpp"

namespace storage {

enum class Framing {
  gzip,  ///< RFC 1952
  zlib   ///< RFC 1950
};

/// Appends one stream of `prefix` and then the `bytes` that `read` gives, of which there are some.
/// The result does not depend on the number of threads.
void append_deflated(const vx_host* host, const File& file, Framing framing,
                     std::string_view prefix, int64_t bytes, const ReadBytes& read);

}  // namespace storage
