// An operation with a kernel, which is written once for every GPU backend and the CPU.
#include <voxloom/sdk/plugin.hpp>

#include "slope.kernel.h"

namespace {

void infer(const vx::Step&, vx::Outputs outputs) { outputs[0]->type = VX_FLOAT32; }

/// What a tile reads. The host clips it to the image.
vx::Needed input_region(const vx::Step&, uint32_t, const vx_region& region) {
  return vx::with_halo(region, {1, 0, 0}, VX_BORDER_NEAREST);
}

void run(const vx::Call& call) {
  const vx_region& tile = call.region();
  const int64_t rows = tile.extent[VX_Y] * tile.extent[VX_Z];
  call.launch(slope_kernel, {.threads = {tile.extent[VX_X], rows, 1}, .group = {32, 4, 1}},
              {{"width", tile.extent[VX_X]},
               {"rows", rows},
               {"source_width", call.input_region().extent[VX_X]},
               {"margin", tile.start[VX_X] - call.input_region().start[VX_X]},
               {"source", vx::input()},
               {"target", vx::output()}});
}

}  // namespace

VX_PLUGIN("my_plugin", "0.1.0", plugin) {
  plugin.add({.name = "my_plugin",
              .summary = "The slope along x, by central differences.",
              .flags = vx::on_every_device,
              .infer = infer,
              .tiling = VX_TILING_LOCAL,
              .input_region = input_region,
              .run = run});
}
