#pragma once

#include <voxloom/sdk/operation.hpp>

namespace pictures {

vx::Operation phantom();
vx::Operation overlay();
vx::Operation montage();
vx::Operation pick_plane();
vx::Operation paint_overlay();

/// Those that choose a plane of a volume.
std::vector<vx::Parameter> plane_parameters();

/// The scratch of a kernel with one image that, as host code, passes through a buffer of 32 bits.
inline int64_t converted_words(const vx::Step&, const vx_device_info& device,
                               const vx_region& region) {
  return (device.flags & VX_DEVICE_NATIVE) != 0 ? 4 * vx::element_count(region) : 0;
}

}  // namespace pictures
