#include "itk_writer.hpp"

namespace itk_more {

void set_axes(itk::ImageIOBase& io, const vx_image_info& info, int rank, double scale) {
  constexpr std::array dimensions = {VX_X, VX_Y, VX_Z, VX_T};
  io.SetNumberOfDimensions(rank);
  for (int axis = 0; axis < rank; ++axis) {
    const bool spatial = axis < vx::spatial_rank(info);
    io.SetDimensions(axis, info.shape[dimensions.at(axis)]);
    io.SetSpacing(axis, spatial ? info.spacing[axis] * scale : 1);
    io.SetOrigin(axis, spatial ? info.origin[axis] * scale : 0);
  }
  itk::ImageIORegion all(rank);
  for (int axis = 0; axis < rank; ++axis) {
    all.SetSize(axis, io.GetDimensions(axis));
  }
  io.SetIORegion(all);
}

}  // namespace itk_more
