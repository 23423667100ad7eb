// By the law of total variance, an axis at a time. The mean of squares less the squared mean would
// lose faint noise on a bright background.
#include "filters.hpp"
#include "variance.kernel.h"
#include "voxels.hpp"

namespace filters {
namespace {

Extent radius_along(const vx::Step& step) {
  const int axis = step.number<int>("axis");
  Extent radius{};
  radius[axis] = step.per_axis<int64_t>("radius")[axis];
  return radius;
}

void join_along(const vx::Call& call) {
  const int axis = call.number<int>("axis");
  const bool is_first = call.input_count() == 1;
  call.launch(variance_kernel, vx::voxel_grid(call.region()),
              voxel_bindings(call, call.output().type, call.choice("border"), call.region()) +
                  vx::Bindings{{"radius", radius_along(call)[axis]},
                               {"axis", axis},
                               {"is_first", is_first ? 1 : 0},
                               {"source", vx::input()},
                               {"variances", vx::input(is_first ? 0 : 1)},
                               {"means", vx::input(is_first ? 0 : 2)},
                               {"target", vx::output(0)},
                               {"joined_means", vx::output(1)}});
}

std::string axis_by_axis(const vx::Step& step) {
  std::string steps;
  std::string earlier;
  for (int axis = VX_X; axis <= VX_Z; ++axis) {
    if (axis == VX_X || step.per_axis("radius")[axis] > 0) {
      const std::string id = vx::text("along_", vx::axis_letters[axis]);
      steps += vx::text("- {id: ", id, ", op: variance_along, in: [image", earlier,
                        "], axis: ", axis, ", radius: $radius, border: $border}\n");
      earlier = vx::text(", ", id, ".variance, ", id, ".mean");
    }
  }
  return steps;
}

}  // namespace

void add_variance(vx::Plugin& plugin) {
  plugin.add({.name = "variance",
              .summary = "The population variance over a box.",
              .parameters = {vx::radius_parameter(), vx::border_parameter()},
              .expand = axis_by_axis});
  plugin.add({.name = "variance_along",
              .inputs = {{"image"},
                         {"variances", "", VX_VALUE_IMAGE, VX_PORT_OPTIONAL},
                         {"means", "", VX_VALUE_IMAGE, VX_PORT_OPTIONAL}},
              .outputs = {{"variance"}, {"mean"}},
              .parameters = {{"axis", VX_PARAMETER_INTEGER},
                             vx::radius_parameter(),
                             vx::border_parameter()},
              .flags = vx::on_every_device | VX_OPERATION_INTERNAL,
              .infer = infer_real,
              .tiling = VX_TILING_LOCAL,
              .input_region =
                  [](const vx::Step& step, uint32_t, const vx_region& region) {
                    return vx::with_halo(region, radius_along(step), step.choice("border"));
                  },
              .scratch_bytes =
                  [](const vx::Step& step, const vx_device_info&, const vx_region& region) {
                    return padded_bytes(step, region, radius_along(step), 0, 0);
                  },
              .cost = vx::fixed_cost<40>,
              .run = join_along});
}

}  // namespace filters
