#include "geometry.hpp"
#include "grids.hpp"
#include "project_host.hpp"
#include "reduction.hpp"

namespace geometry {
namespace {

vx::Needed projected_region(const vx::Step& step, uint32_t, const vx_region& region) {
  const int axis = present_axis(step);
  const Sources sources = sources_without(axis);
  vx::Needed needed{};
  for (int index = 0; index < VX_AXIS_COUNT; ++index) {
    needed.region.start[sources[index]] = region.start[index];
    needed.region.extent[sources[index]] = region.extent[index];
  }
  needed.region.extent[axis] = step.input().shape[axis];
  return needed;
}

Reduction projection(const vx::Step& step, const vx_region& region) {
  const int axis = present_axis(step);
  return {static_cast<Mode>(step.choice("mode")), step.input().type,
          projected_region(step, 0, region).region, axis, step.input().shape[axis]};
}

void run_projection(const vx::Call& call) {
  const Reduction reduction = projection(call, call.region());
  if (call.native() && projects_on_host(reduction.mode, reduction.type())) {
    project_on_host(call, {reduction.mode, reduction.stride(), reduction.window,
                           reduction.count() / reduction.stride(), reduction.axis == VX_X});
  } else {
    reduction.launch(call, vx::input(), vx::output());
  }
}

void infer_projection(const vx::Step& step, vx::Outputs outputs) {
  const auto mode = static_cast<Mode>(step.choice("mode"));
  vx_image_info& image = *outputs[0] = without_axis(step.input(), present_axis(step));
  image.type = is_arithmetic(mode) ? vx::real_type(image.type) : image.type;
  image.type = mode == Mode::argmax ? vx_type{VX_UINT32} : image.type;
}

std::vector<vx::Parameter> projection_parameters() {
  return {axis_parameter("The axis to drop.", "z"),
          {"mode",
           VX_PARAMETER_CHOICE,
           "std is the population's; argmax is the first index of the maximum.",
           "max",
           {"max", "min", "mean", "sum", "std", "argmax"}}};
}

vx::Operation projecting(const char* name, uint32_t flags) {
  return {.name = name,
          .summary = "Sums up each line along an axis.",
          .parameters = projection_parameters(),
          .flags = vx::on_every_device | VX_OPERATION_INTERNAL | flags,
          .infer = infer_projection,
          .tiling = VX_TILING_LOCAL,
          .input_region = projected_region,
          .scratch_bytes =
              [](const vx::Step& step, const vx_device_info& device, const vx_region& region) {
                return projection(step, region).scratch_bytes(device);
              },
          .run = run_projection};
}

/// Only a step that takes one volume at a time can take it tile by tile from the step before.
std::string projection_steps(const vx::Step& step) {
  return vx::text("- {op: ", present_axis(step) <= VX_Z ? "project_volume" : "project_series",
                  ", axis: $axis, mode: $mode}");
}

}  // namespace

std::vector<vx::Operation> projecting_operations() {
  return {{.name = "project",
           .summary = "Sums up each line along an axis, and drops that axis.",
           .help = "The spatial axes that are left become x and y. A NaN wins every mode.",
           .parameters = projection_parameters(),
           .expand = projection_steps},
          projecting("project_volume", 0),
          projecting("project_series", VX_OPERATION_ALL_AXES)};
}

}  // namespace geometry
