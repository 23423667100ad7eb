#include "overlay.kernel.h"
#include "pictures.hpp"

namespace pictures {
namespace {

vx::Parameter style_parameter() {
  return {"style",
          VX_PARAMETER_CHOICE,
          "Whether labels are also tinted inside.",
          "outline",
          {"outline", "fill"}};
}

std::string steps(const vx::Step& step) {
  const std::string picked = ", op: pick_plane, plane: $plane, channel: $channel, time: $time}\n";
  return vx::text("- {id: objects, in: labels", picked,
                  "- {id: grey, in: ", step.input_count() > 1 ? "image" : "labels", picked,
                  step.input_count() > 1 ? "" : "- {id: flat, op: expr, code: grey != 0}\n",
                  "- {id: shades, op: rescale, range: [0, 255], type: uint8}\n"
                  "- {id: paint, op: paint_overlay, style: $style, in: [objects, shades]}");
}

void infer(const vx::Step&, vx::Outputs outputs) {
  outputs[0]->type = VX_UINT8;
  outputs[0]->flags = VX_IMAGE_COLOR;
  vx::set_axis(*outputs[0], VX_C, 3);
}

vx::Needed input_region(const vx::Step&, uint32_t input, const vx_region& region) {
  return input == 0 ? vx::with_halo(region, {1, 1, 0}, VX_BORDER_NEAREST) : vx::Needed{region};
}

void paint(const vx::Call& call) {
  const vx_region& region = call.region();
  const vx_region& labels = call.input_region(0);
  call.launch(overlay_kernel, vx::voxel_grid(region),
              {{"channel", region.start[VX_C]},
               {"fills", call.choice("style")},
               {"width", region.extent[VX_X]},
               {"height", region.extent[VX_Y]},
               {"labels_width", labels.extent[VX_X]},
               {"labels_height", labels.extent[VX_Y]},
               {"shift_x", region.start[VX_X] - labels.start[VX_X]},
               {"shift_y", region.start[VX_Y] - labels.start[VX_Y]},
               {"labels", vx::input(0)},
               {"image", vx::input(1)},
               {"target", vx::output()}});
}

}  // namespace

vx::Operation paint_overlay() {
  return {.name = "paint_overlay",
          .summary = "Paints one plane of labels over an image.",
          .inputs = {{"labels"}, {"image", "Of type uint8."}},
          .parameters = {style_parameter()},
          .flags = vx::on_every_device | VX_OPERATION_INTERNAL,
          .infer = infer,
          .tiling = VX_TILING_LOCAL,
          .input_region = input_region,
          .scratch_bytes = converted_words,
          .run = paint};
}

vx::Operation overlay() {
  std::vector<vx::Parameter> parameters = plane_parameters();
  parameters.insert(parameters.begin(), style_parameter());
  return {.name = "overlay",
          .summary = "A colour picture of labels over an image, for a PNG.",
          .help = "It shows one plane, from its least value in black to its greatest in white.",
          .inputs = {{"labels"}, {"image", "Shown in grey.", VX_VALUE_IMAGE, VX_PORT_OPTIONAL}},
          .outputs = {{"picture"}},
          .parameters = parameters,
          .expand = steps};
}

}  // namespace pictures
