// Checks and conversions of image descriptions.
#pragma once

#include <string>

#include <voxloom/image.hpp>
#include <voxloom/sdk/image.hpp>

namespace voxloom::host {

/// What is wrong with a description that a plugin or a program gave, or nothing.
std::string fault_in(const vx_image_info& info);

ImageInfo public_info(const vx_image_info& info);
/// Throws if it describes no image.
vx_image_info abi_info(const ImageInfo& info);

/// The description of a region as an image of its own, in the same place.
vx_image_info cropped(vx_image_info info, const vx_region& region);

/// Empty for VX_UNIT_NONE.
std::string unit_name(uint32_t unit);
/// VX_UNIT_NONE for an unknown name.
uint32_t unit_named(std::string_view name);

/// "uint16 zyx 30x512x512"
std::string shape_text(const vx_image_info& info);
/// The shape and geometry, in one line.
std::string grid_text(const vx_image_info& info);
/// Whether the spatial shapes are equal, and all voxel centres within 1e-3 of a voxel.
bool same_grid(const vx_image_info& a, const vx_image_info& b);

}  // namespace voxloom::host
