#include <voxloom/sdk/connectivity.hpp>

#include "label_tiles.hpp"
#include "segmentation.hpp"

namespace segmentation {
namespace {

void infer(const vx::Step& step, vx::Outputs outputs) {
  vx::neighbour_reach(step);
  outputs[0]->type = VX_UINT32;
  outputs[0]->flags = 0;
}

std::unique_ptr<Components> components_of(const vx::Call& call) {
  return (call.native() ? components_on_host : components_with_kernels)(call,
                                                                        vx::neighbour_reach(call));
}

void merge(const vx::Step& step, vx::States states, bool complete, const vx::StateWriter& merged) {
  if (complete) {
    number_across_tiles(states, vx::neighbour_reach(step), merged);
    return;
  }
  for (const vx_bytes& state : states) {
    merged.put_state(state);
  }
}

/// At worst every other voxel starts a run, which has a parent and a final label.
int64_t scratch_bytes(const vx::Step& step, const vx_device_info&, const vx_region& region) {
  const int64_t width = vx::round_up(region.extent[VX_X], region.extent[VX_X] > 32 ? 32 : 2);
  const bool tiled = !std::equal(region.extent, region.extent + 3, step.input().shape);
  return region.extent[VX_Y] * region.extent[VX_Z] * (width * (tiled ? 17 : 9) / 4 + 32);
}

}  // namespace

vx::Operation label() {
  return {.name = "label",
          .summary = "Numbers the connected objects of a mask.",
          .help = "Labels are uint32, from 1, in raster order of each object's first voxel.",
          .inputs = {{"mask", "Any value but zero is set."}},
          .outputs = {{"labels"}},
          .parameters = {vx::connectivity_parameter()},
          .flags = vx::on_every_device | VX_OPERATION_READS_ROWS | VX_OPERATION_FINISHES_ALONE,
          .infer = infer,
          .tiling = VX_TILING_MERGE,
          .scratch_bytes = scratch_bytes,
          .partial =
              [](const vx::Call& call, const vx::StateWriter& state) {
                summarise_tile(call, *components_of(call), state);
              },
          .merge = merge,
          .run = [](const vx::Call& call) { components_of(call)->write(final_labels(call)); }};
}

}  // namespace segmentation
