// The image in a Zarr folder: OME-NGFF's multiscales and containers, or a plain array.
#pragma once

#include "array.hpp"

namespace zarr {

struct Image {
  Array array;
  std::vector<std::filesystem::path> metadata_files;
};

bool has_metadata(const std::filesystem::path& folder);

Image open_image(const std::filesystem::path& folder, int64_t level, vx_image_info& info,
                 const vx_sink* warnings);

}  // namespace zarr
