#include "axis_pass.hpp"

#include "resample_axis.kernel.h"

namespace geometry {

template <class Weight>
void run_pass(const vx::Call& call, const AxisPass<Weight>& pass, const Voxels* source,
              const Voxels* target) {
  if constexpr (std::is_same_v<Weight, float>) {
    if (call.native()) {
      run_pass_on_host(call, pass, source, target);
      return;
    }
  }
  const vx_region grid = pass.target_region();
  vx_region threads = grid;
  threads.extent[VX_Y] = vx::divide_up(grid.extent[VX_Y], 4);  // The kernel's WALK.
  call.launch(resample_axis_kernel, vx::voxel_grid(threads),
              {{"Pixel", vx::type(call.output().type)},
               {"axis", pass.axis},
               {"taps", pass.taps},
               {"stride", pass.stride()},
               {"length_in", pass.region.extent[pass.axis]},
               {"width", grid.extent[VX_X]},
               {"height", grid.extent[VX_Y]},
               {"firsts", call.upload(pass.firsts)},
               {"weights", call.upload(pass.weights)},
               {"source", source != nullptr ? vx::Bound(*source) : vx::input()},
               {"target", target != nullptr ? vx::Bound(*target) : vx::output()}});
}

template void run_pass(const vx::Call&, const AxisPass<float>&, const Voxels*, const Voxels*);
template void run_pass(const vx::Call&, const AxisPass<double>&, const Voxels*, const Voxels*);

}  // namespace geometry
