#include "phantom.kernel.h"
#include "pictures.hpp"

namespace pictures {
namespace {

/// As in the kernel.
constexpr int64_t cell_voxels = 32;

bool is_ct(const vx::Step& step) { return step.choice("kind") == 1; }

void infer(const vx::Step& step, vx::Outputs outputs) {
  const uint32_t axes = step.argument("size").axes;
  if ((axes & (axes + 1)) != 0 || axes == 0) {
    throw vx::invalid("`size` needs x, and y whenever z", "size");
  }
  vx_image_info& info = *outputs[0] = vx::blank_info(is_ct(step) ? VX_INT16 : VX_UINT16);
  info.unit = is_ct(step) ? VX_UNIT_MM : VX_UNIT_UM;
  for (int axis = VX_X; (axes & vx::axis_bit(axis)) != 0; ++axis) {
    vx::set_axis(info, axis, step.per_axis<int64_t>("size")[axis]);
    info.spacing[axis] = is_ct(step) ? 384 / static_cast<double>(info.shape[axis]) : 0.5;
  }
}

void run(const vx::Call& call) {
  const vx_region& region = call.region();
  const int64_t* size = call.output().shape;
  vx_region cells = region;
  cells.extent[VX_X] = region.extent[VX_X] / cell_voxels + 2;
  call.launch(phantom_kernel, vx::voxel_grid(cells),
              {{"is_ct", is_ct(call) ? 1 : 0},
               {"seed", call.number<uint32_t>("seed")},
               {"size_x", size[VX_X]},
               {"size_y", size[VX_Y]},
               {"size_z", size[VX_Z]},
               {"start_x", region.start[VX_X]},
               {"start_y", region.start[VX_Y]},
               {"start_z", region.start[VX_Z]},
               {"width", region.extent[VX_X]},
               {"height", region.extent[VX_Y]},
               {"target", vx::output()}});
}

}  // namespace

vx::Operation phantom() {
  return {
      .name = "phantom",
      .summary = "Makes a synthetic image, for demos and tests.",
      .help =
          "nuclei: noisy uint16 ellipsoids that never touch, at 0.5 um. ct: a chest in "
          "Hounsfield units, 384 mm across.",
      .inputs = {},
      .parameters = {{"kind", VX_PARAMETER_CHOICE, "What it shows.", "nuclei", {"nuclei", "ct"}},
                     {.name = "size",
                      .kind = VX_PARAMETER_PER_AXIS,
                      .help = "In voxels; one number makes a cube.",
                      .default_value = "[512, 512]",
                      .minimum = 1,
                      .maximum = 1 << 30,
                      .flags = VX_PARAMETER_WHOLE},
                     {.name = "seed",
                      .kind = VX_PARAMETER_INTEGER,
                      .help = "One seed gives one image, on every device.",
                      .default_value = "1",
                      .minimum = 0,
                      .maximum = UINT32_MAX}},
      .flags = vx::on_every_device,
      .infer = infer,
      .tiling = VX_TILING_LOCAL,
      .scratch_bytes = converted_words,
      .run = run};
}

}  // namespace pictures
