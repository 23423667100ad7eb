// What is written for an image: the arrays of its pyramid, and their metadata.
#pragma once

#include <voxloom/sdk/file.hpp>

#include "array.hpp"

namespace zarr {

enum class Downsampling { mean, mode, nearest };

struct Level {
  Array array;
  /// The voxels of level 0 that one of this level stands for.
  PerAxis factors = ones;
};

struct Plan {
  /// Checks the options, and touches no file.
  Plan(const vx::File& file, const vx_image_info& image);

  std::filesystem::path folder;
  vx_image_info info;
  bool version_3;
  Downsampling downsampling;
  std::vector<Level> levels;
};

/// Each file's path in the folder, and its text. The one that makes the folder an image is last.
std::vector<std::pair<std::string, std::string>> metadata_files(const Plan& plan);

}  // namespace zarr
