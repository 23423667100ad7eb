// What a header promises, against what its file holds.
#pragma once

#include <voxloom/sdk/format.hpp>

namespace storage {

/// A header's lengths may be too large to multiply as integers.
inline long double promised_bytes(const vx_image_info& info) {
  auto bytes = static_cast<long double>(vx::type_bytes(info.type));
  for (const int64_t length : info.shape) {
    bytes *= length;
  }
  return bytes;
}

inline vx::Error cut_short(int64_t held, long double promised) {
  return vx::file_error(vx::text("it is cut short: it holds ", held,
                                 " bytes of pixels, and its header promises ",
                                 vx::cast<uint64_t>(promised)));
}

}  // namespace storage
