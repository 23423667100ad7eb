#include "gather.hpp"

#include "gather.kernel.h"

namespace geometry {

void run_gather(const vx::Call& call, uint32_t input, const Gather& gather) {
  if (gather.columns.empty() || gather.rows.empty() || gather.layers.empty()) {
    return;
  }
  if (call.native()) {
    gather_on_host(call, input, gather);
    return;
  }
  std::vector<int32_t> offsets = gather.columns;
  offsets.insert(offsets.end(), gather.rows.begin(), gather.rows.end());
  offsets.insert(offsets.end(), gather.layers.begin(), gather.layers.end());
  constexpr int64_t walk = 8;
  vx::Grid grid{{std::ssize(gather.columns), std::ssize(gather.rows), gather.depth()}, {32, 4, 1}};
  int64_t& walked = grid.threads[gather.has_close_layers() ? VX_Z : VX_Y];
  walked = vx::divide_up(walked, walk);
  call.launch(gather_kernel, grid,
              {{"Pixel", vx::type(call.output().type)},
               {"WALK", walk},
               {"WALKS_LAYERS", gather.has_close_layers() ? 1 : 0},
               {"width", gather.columns.size()},
               {"height", gather.rows.size()},
               {"depth", gather.depth()},
               {"target_width", call.region().extent[VX_X]},
               {"outside", gather.outside},
               {"offsets", call.upload(offsets)},
               {"source", vx::input(input)},
               {"target", vx::output()}});
}

int64_t gather_bytes(const vx::Step&, const vx_device_info&, const vx_region& region) {
  const int64_t* extent = region.extent;
  return 4 * (extent[VX_X] + extent[VX_Y] + 2 * extent[VX_Z] * extent[VX_C] * extent[VX_T]);
}

}  // namespace geometry
