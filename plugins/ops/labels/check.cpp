// Labels of any type as uint32, or an error.
#include "check.kernel.h"
#include "labels.hpp"

namespace labels {
namespace {

void run(const vx::Call& call) {
  const vx_region& tile = call.region();
  const int64_t count = vx::element_count(tile);
  const auto first_fault = call.scratch<int32_t>(1);
  first_fault.fill(INT32_MAX);
  call.launch(check_kernel, vx::line_grid(count),
              {{"Label", vx::type(call.input().type)},
               {"count", count},
               {"source", vx::input()},
               {"target", vx::output()},
               {"first_fault", first_fault}});
  if (int64_t index = first_fault.download()[0]; index < count) {
    std::string place;
    for (int axis = 0; axis < vx::spatial_rank(call.input()); index /= tile.extent[axis++]) {
      place +=
          vx::text(' ', vx::axis_letters[axis], '=', tile.start[axis] + index % tile.extent[axis]);
    }
    throw vx::invalid("labels must be whole numbers from 0 to 4294967295, and the voxel at" +
                      place + " is not");
  }
}

std::string steps(const vx::Step& step) {
  const bool always_fits = !vx::is_signed(step.input().type) && step.input().type != VX_UINT64;
  return always_fits ? "[{op: cast, type: uint32}]" : "[{op: checked_labels}]";
}

}  // namespace

void add_check(vx::Plugin& plugin) {
  plugin.add({.name = "checked_labels",
              .flags = vx::on_every_device | VX_OPERATION_INTERNAL,
              .infer = [](const vx::Step&, vx::Outputs outputs) { outputs[0]->type = VX_UINT32; },
              .tiling = VX_TILING_LOCAL,
              .run = run});
  plugin.add({.name = "as_labels", .flags = VX_OPERATION_INTERNAL, .expand = steps});
}

}  // namespace labels
