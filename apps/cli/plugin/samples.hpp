// The cases that a plugin is tried on.
#pragma once

#include "printing.hpp"

namespace cli {

/// Noise of small values with many zeros, which also serves as a mask or as labels.
voxloom::Image sample_image(const voxloom::ImageInfo& info, uint32_t seed = 0);

/// Every type on one odd shape, and odd shapes of 1 to 5 axes in two types.
std::vector<voxloom::ImageInfo> odd_samples();
/// Large enough to be tiled, each along another axis.
std::vector<voxloom::ImageInfo> long_samples(voxloom::PixelType type);

/// Calls `body` with each number below 4, all at once, and throws what one of them throws.
void on_four_threads(const std::function<void(uint32_t)>& body);

/// Whether the error says that a case does not suit, rather than that something is broken.
bool is_refusal(const voxloom::Error& error);

}  // namespace cli
