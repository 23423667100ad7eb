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

/// The scratch of a kernel whose images, as host code, pass through buffers of its own types.
template <int bytes_per_voxel>
int64_t converting(const vx::Step&, const vx_device_info& device, const vx_region& region) {
  return (device.flags & VX_DEVICE_NATIVE) != 0 ? bytes_per_voxel * vx::element_count(region) : 0;
}

}  // namespace pictures
