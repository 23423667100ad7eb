// The native twin of reduce.kernel, for its most used modes.
#pragma once

#include "reduction.hpp"

namespace geometry {

/// The call's input as `layers` of `window` rows of `stride` columns.
struct Projection {
  Mode mode;
  int64_t stride;
  int64_t window;
  int64_t layers;
  bool is_along_x;
};

/// For results of that type.
bool projects_on_host(Mode mode, vx_type type);
void project_on_host(const vx::Call& call, const Projection& projection);

}  // namespace geometry
