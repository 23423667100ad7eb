// The first bytes of a file, by which a format knows its own.
#pragma once

#include <string_view>

#include <voxloom/abi/format.h>

namespace storage {

inline std::string_view text_of(vx_bytes bytes) {
  return {static_cast<const char*>(bytes.data), bytes.count};
}

}  // namespace storage
