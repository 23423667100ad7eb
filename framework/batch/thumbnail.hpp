// Small pictures of an item, for checking its result by eye.
#pragma once

#include <voxloom/image.hpp>

#include "execute/store.hpp"

namespace voxloom::host {

/// An image's middle plane at its first time and channel, shrunk by picking voxels.
struct Miniature {
  int64_t width = 0;
  int64_t height = 0;
  std::vector<double> values{};
};

Miniature miniature_of(Store& store, const vx_image_info& info, Lane& host);

/// In grey, stretched between the 0.1th and the 99.9th percentile. `objects` has the same size or
/// is null; each gets an outline in a colour of its own.
Image thumbnail_of(const Miniature& image, const Miniature* objects);

}  // namespace voxloom::host
