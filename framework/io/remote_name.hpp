// Telling a URL from a path.
#pragma once

#include <string_view>

#include "diagnostics/errors.hpp"

namespace voxloom::host {

/// As a path, "scheme://store/a.zarr" would be written to a local folder named "scheme:".
inline void refuse_remote_name(std::string_view name) {
  const size_t end = name.find("://");
  if (end != std::string_view::npos && end > 0 && name.find('/') == end + 1) {
    fail(Kind::usage, "{:.200} is a URL, and only local files are read and written; give a path",
         name);
  }
}

}  // namespace voxloom::host
