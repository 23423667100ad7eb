// The first checks of every reader of this plugin.
#pragma once

#include "storage/file.hpp"

namespace itk_more {

/// Opens a file that must hold at least a header of that length.
inline std::shared_ptr<const storage::File> open_with_header(const vx::File& file,
                                                             int64_t header_bytes) {
  auto opened = std::make_shared<storage::File>(file.path(), O_RDONLY);
  if (opened->size() < header_bytes) {
    throw vx::file_error(opened->size() == 0 ? "it is empty" : "its header is cut short");
  }
  return opened;
}

inline void require_lengths(const vx_image_info& info) {
  if (std::ranges::min(info.shape) < 1) {
    throw vx::file_error("its header is damaged: it describes no pixels");
  }
}

}  // namespace itk_more
