// The nearest label, by a distance transform that carries labels along.
#include <iomanip>

#include <voxloom/sdk/passes.hpp>

#include "distance.hpp"
#include "growth_lines.kernel.h"
#include "segmentation.hpp"

namespace segmentation {
namespace {

void grow(const vx::Call& call) {
  const auto axis = static_cast<int>(call.choice("axis"));
  const vx::Passes pass(call, VX_FLOAT32);
  const int64_t places = pass.length_in(axis);
  const int64_t lines = pass.stride(axis) * pass.layers(axis);
  const auto sites = call.scratch<int32_t>(lines * places);
  const auto starts = call.scratch<int32_t>(lines * places);
  const auto progress = call.scratch<int32_t>(3 * lines);
  progress.fill(0);
  for (int64_t turns = 0; turns < 3 * places; turns += most_turns) {
    call.launch(growth_lines_kernel, vx::line_grid(lines),
                {{"stride", pass.stride(axis)},
                 {"places", places},
                 {"lines", lines},
                 {"weight", call.number("weight")},
                 {"turns", most_turns},
                 {"squares", vx::input(0)},
                 {"labels", vx::input(1)},
                 {"new_squares", vx::output(0)},
                 {"new_labels", vx::output(1)},
                 {"sites", sites},
                 {"starts", starts},
                 {"progress", progress}});
  }
}

/// How far labels may grow along each axis, in voxels, or numbers in that proportion.
std::array<double, 3> reach_of(const vx::Step& step) {
  std::array<double, 3> reach = step.per_axis("distance");
  if (std::ranges::none_of(reach, [](double length) { return std::isinf(length); })) {
    return reach;
  }
  for (int axis = VX_X; axis <= VX_Z; ++axis) {
    if (reach[axis] > 0 && !std::isinf(reach[axis])) {
      throw vx::invalid("`distance` cannot be infinite along one axis and finite along another",
                        "distance");
    }
    reach[axis] = reach[axis] > 0 ? 1 / step.input().spacing[axis] : 0;
  }
  return reach;
}

std::string steps(const vx::Step& step) {
  const std::array<double, 3> reach = reach_of(step);
  const double longest = std::ranges::max(reach);
  std::string text =
      "- {id: ids, op: as_labels, in: labels}\n- {id: start, op: expr, code: 'where(ids, "
      "0, inf)', type: float32}\n";
  std::string squares = "start";
  std::string ids = "ids";
  for (int axis = VX_X; axis <= VX_Z; ++axis) {
    if (const char letter = vx::axis_letters[axis]; reach[axis] > 0) {
      text += vx::text("- {id: along_", letter, ", op: grow_along, in: [", squares, ", ", ids,
                       "], axis: ", letter, ", weight: ", std::setprecision(17),
                       std::pow(longest / reach[axis], 2), "}\n");
      squares = vx::text("along_", letter, ".squares");
      ids = vx::text("along_", letter, ".labels");
    }
  }
  const double limit = std::pow(std::ranges::max(step.per_axis("distance")), 2);
  return vx::text(text, "- {id: near, op: threshold, in: ", squares,
                  ", upper: ", std::setprecision(17), limit, "}\n",
                  step.input_count() > 1 ? "- {id: allowed, op: and, in: [near, mask]}\n" : "",
                  "- {id: grown, op: mask, in: [", ids, ", ",
                  step.input_count() > 1 ? "allowed" : "near", "]}");
}

}  // namespace

vx::Operation grow_along() {
  return {
      .name = "grow_along",
      .summary = "Spreads squared distances, and the nearest labels, along one axis.",
      .inputs = {{"squares"}, {"labels"}},
      .outputs = {{"squares"}, {"labels"}},
      .parameters = {{"axis", VX_PARAMETER_CHOICE, "", nullptr, {"x", "y", "z"}}, {"weight"}},
      .flags = vx::on_every_device | VX_OPERATION_INTERNAL,
      .infer = [](const vx::Step&, vx::Outputs outputs) { outputs[1]->type = VX_UINT32; },
      .tiling = VX_TILING_LINES,
      .line_axes =
          [](const vx::Step& step) { return vx::axis_bit(static_cast<int>(step.choice("axis"))); },
      .scratch_bytes =
          [](const vx::Step& step, const vx_device_info&, const vx_region& region) {
            return 8 * vx::element_count(region) +
                   12 * vx::element_count(region) / region.extent[step.choice("axis")];
          },
      .cost = vx::fixed_cost<50>,
      .run = grow};
}

vx::Operation expand_labels() {
  return {
      .name = "expand_labels",
      .summary = "Gives each voxel the nearest label, by exact Euclidean distance.",
      .help =
          "The lowest id wins a tie. Distances follow the spacing, unless `distance` is in voxels.",
      .inputs = {{"labels"},
                 {"mask", "The result is 0 outside it.", VX_VALUE_IMAGE, VX_PORT_OPTIONAL}},
      .parameters = {{.name = "distance",
                      .kind = VX_PARAMETER_LENGTH,
                      .help = "How far labels grow.",
                      .default_value = "inf",
                      .minimum = 0}},
      .expand = steps};
}

}  // namespace segmentation
