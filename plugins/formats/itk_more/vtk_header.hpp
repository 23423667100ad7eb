// The text of a legacy VTK file, up to its first array of point data. ITK's reader looks for its
// keywords within the names of arrays too, and knows neither fields nor all types.
#pragma once

#include "storage/space.hpp"

namespace itk_more {

struct VtkHeader {
  storage::Space space;
  bool is_text = false;
  /// COLOR_SCALARS
  bool has_colors = false;
  /// As POINT_DATA counts them.
  int64_t points = 0;
  /// Where the values lie in the file.
  int64_t start = 0;
};

/// Sets the type, the lengths and the flags of `info`. `head` may go on past the header.
VtkHeader parse_vtk_header(std::string_view head, vx_image_info& info);

}  // namespace itk_more
