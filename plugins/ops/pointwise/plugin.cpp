#include "pointwise.hpp"

namespace {

vx::Operation expr() {
  return {
      .name = "expr",
      .summary = "Computes an expression at each voxel.",
      .help = "The code names inputs and earlier steps directly.",
      .inputs = {{"image", "Gives the grid if the code names no image.", VX_VALUE_IMAGE,
                  VX_PORT_OPTIONAL}},
      .parameters = {{"code", VX_PARAMETER_CODE, "Such as `where(mask > 0, a - 100, 0)`."},
                     vx::border_parameter(),
                     {"fast_math", VX_PARAMETER_BOOLEAN,
                      "Trades accuracy, special values and agreement between devices for speed.",
                      "false"}},
      .expression = "$code"};
}

vx::Operation cast() {
  return {.name = "cast",
          .summary = "Converts to another pixel type.",
          .help = "To integers it rounds half to even and saturates, and NaN becomes 0.",
          .parameters = {{"type", VX_PARAMETER_TYPE, "The result's pixel type."}},
          .infer = [](const vx::Step& step,
                      vx::Outputs outputs) { outputs[0]->type = step.choice("type"); },
          .expression = "image"};
}

}  // namespace

VX_PLUGIN("pointwise", VOXLOOM_VERSION, plugin) {
  plugin.add(expr());
  plugin.add(cast());
  pointwise::add_arithmetic(plugin);
  pointwise::add_logic(plugin);
  pointwise::add_selection(plugin);
}
