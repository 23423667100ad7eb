#pragma once

#include <voxloom/sdk/format.hpp>

namespace itk_more {

vx_format bmp_format();
vx_format gipl_format();
vx_format compressed_gipl_format();
vx_format mrc_format();
vx_format vtk_format();

}  // namespace itk_more
