#include "copy.kernel.h"
#include "pictures.hpp"

namespace pictures {
namespace {

constexpr std::array<std::pair<int, const char*>, 3> picks = {
    {{VX_Z, "plane"}, {VX_C, "channel"}, {VX_T, "time"}}};

/// An image that lacks the axis serves every index along it.
int64_t index_along(const vx::Step& step, int axis, const char* parameter) {
  const int64_t length = step.input().shape[axis];
  if (!step.has(parameter)) {
    return length / 2;
  }
  const auto index = step.number<int64_t>(parameter);
  if (index >= length && vx::has_axis(step.input(), axis)) {
    throw vx::invalid(vx::text('`', parameter, "` must be below ", length,
                               ", the image's length along ", vx::axis_letters[axis]),
                      parameter);
  }
  return std::min(index, length - 1);
}

void infer(const vx::Step& step, vx::Outputs outputs) {
  const vx_image_info& input = step.input();
  vx_image_info& plane = *outputs[0] = vx::blank_info(input.type);
  for (const int axis : {VX_X, VX_Y}) {
    vx::set_axis(plane, axis, input.shape[axis]);
    plane.spacing[axis] = input.spacing[axis];
  }
  plane.unit = input.unit;
  for (const auto& [axis, parameter] : picks) {
    index_along(step, axis, parameter);
  }
}

vx::Needed input_region(const vx::Step& step, uint32_t, const vx_region& region) {
  vx::Needed needed{region};
  for (const auto& [axis, parameter] : picks) {
    needed.region.start[axis] = index_along(step, axis, parameter);
  }
  return needed;
}

void run(const vx::Call& call) {
  const int64_t count = vx::element_count(call.region());
  call.launch(copy_kernel, vx::line_grid(count),
              {{"Pixel", vx::type(call.input().type)},
               {"count", count},
               {"source", vx::input()},
               {"target", vx::output()}});
}

}  // namespace

std::vector<vx::Parameter> plane_parameters() {
  const auto index = [](const char* name, const char* help, const char* preset) {
    return vx::Parameter{.name = name,
                         .kind = VX_PARAMETER_INTEGER,
                         .help = help,
                         .default_value = preset,
                         .minimum = 0,
                         .flags = VX_PARAMETER_OPTIONAL};
  };
  return {index("plane", "The index along z; by default the middle.", nullptr),
          index("channel", "The index along c.", "0"), index("time", "The index along t.", "0")};
}

vx::Operation pick_plane() {
  return {.name = "pick_plane",
          .summary = "One plane, with its spacing alone.",
          .parameters = plane_parameters(),
          .flags = vx::on_every_device | VX_OPERATION_ALL_AXES | VX_OPERATION_INTERNAL,
          .infer = infer,
          .tiling = VX_TILING_LOCAL,
          .input_region = input_region,
          .run = run};
}

}  // namespace pictures
