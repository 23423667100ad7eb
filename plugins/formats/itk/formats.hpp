#pragma once

#include <voxloom/sdk/format.hpp>

namespace itk_formats {

vx_format nrrd_format();
vx_format metaimage_format();
vx_format png_format();
vx_format jpeg_format();

}  // namespace itk_formats
