#include "filters.hpp"
#include "pad_real.kernel.h"
#include "voxels.hpp"

namespace filters {
namespace {

void infer(const vx::Step& step, vx::Outputs outputs) {
  vx::set_axis(*outputs[0], VX_C, step.input().shape[VX_C] * step.input_count());
  outputs[0]->flags &= ~uint32_t{VX_IMAGE_COLOR};
}

vx::Needed input_region(const vx::Step& step, uint32_t, const vx_region& region) {
  vx::Needed needed{region};
  needed.region.start[VX_C] /= step.input_count();
  return needed;
}

void run(const vx::Call& call) {
  const uint32_t input = call.region().start[VX_C] % call.input_count();
  call.launch(pad_real_kernel, vx::voxel_grid(call.region()),
              voxel_bindings(call, call.output().type, VX_BORDER_NEAREST, call.region()) +
                  vx::Bindings{{"source", vx::input(input)}, {"target", vx::output()}});
}

}  // namespace

vx::Operation interleave_channels() {
  return {.name = "interleave_channels",
          .summary = "The first channel of each float image, then the second of each, and so on.",
          .inputs = {{"a"},
                     {"b", "", VX_VALUE_IMAGE, VX_PORT_OPTIONAL},
                     {"c", "", VX_VALUE_IMAGE, VX_PORT_OPTIONAL}},
          .flags = vx::on_every_device | VX_OPERATION_INTERNAL,
          .infer = infer,
          .tiling = VX_TILING_LOCAL,
          .input_region = input_region,
          .run = run};
}

}  // namespace filters
