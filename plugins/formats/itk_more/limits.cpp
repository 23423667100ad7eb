#include "limits.hpp"

#include "storage/geometry.hpp"

namespace itk_more {

void check_limits(const Limits& limits, const vx_image_info& info, const vx_sink* warnings) {
  if (std::ranges::count(limits.types, info.type) == 0) {
    std::string types;
    for (const vx_type type : limits.types) {
      types += vx::text(types.empty() ? "" : ", ", vx::type_name(type));
    }
    throw vx::file_error(
        vx::text(limits.name, " cannot hold ", vx::type_name(info.type),
                 "; write .nrrd or .tif, or give the step a type that it can: ", types));
  }
  const auto require = [&](bool fits, int axis) {
    if (!fits) {
      throw vx::file_error(vx::text(limits.name, " cannot hold a length of ", info.shape[axis],
                                    " along ", vx::axis_letters[axis], "; write .nrrd or .tif"));
    }
  };
  require(limits.channels.empty() || std::ranges::count(limits.channels, info.shape[VX_C]) > 0,
          VX_C);
  require(limits.slices || info.shape[VX_Z] == 1, VX_Z);
  require(limits.frames || info.shape[VX_T] == 1, VX_T);
  for (const int axis : {VX_X, VX_Y, VX_Z, VX_T}) {
    require(info.shape[axis] <= limits.longest, axis);
  }
  storage::warn_of_lost_direction(limits.name, info, warnings);
}

}  // namespace itk_more
