// Sums over a volume, and what they normalise. They come from `measure`, with the voxels that count
// as one label, since that sums accurately on devices without float64.
#include <voxloom/sdk/table.hpp>

#include "intensity.hpp"

namespace intensity {
namespace {

std::string measure_steps(const vx::Step& step) {
  return vx::text("- {id: counted, op: expr, code: not isnan(image)",
                  step.input_count() > 1 ? " and mask" : "",
                  "}\n- {id: measured, op: measure, in: [counted, image]}\n");
}

/// From the volume's row, which it lacks if no voxel counts.
double measured(const vx::Call& call, std::string_view column) {
  const std::vector<int64_t> rows = vx::rows_for(call.input_table(), call.region());
  if (rows.empty()) {
    return column == "voxels" || column == "sum" ? 0 : std::numeric_limits<double>::quiet_NaN();
  }
  return vx::numbers_of(call.input_table(), column)[rows.front()];
}

void set_row(const vx::Call& call) {
  vx::TableBuilder table;
  table.add("count", std::array{measured(call, "voxels")}, std::identity());
  for (const char* column : {"mean", "std", "min", "max", "sum"}) {
    table.add(column, std::array{measured(call, column)}, std::identity());
  }
  table.set(call);
}

std::vector<vx::Port> moment_ports() {
  return {scalar_port("mean"), scalar_port("mean_rest"), scalar_port("std"), scalar_port("sum")};
}

void set_moment(const vx::Call& call) {
  const std::string_view moment = call.argument("moment").text;
  const double value = measured(call, moment == "mean_rest" ? "mean" : moment);
  call.set_scalar(
      0, vx::scalar(moment == "mean_rest" ? rounding_rest(value, call.output().type) : value));
}

std::string moment_steps(const vx::Step& step) {
  std::string steps = measure_steps(step);
  for (const vx::Port& port : moment_ports()) {
    steps +=
        vx::text("- {id: ", port.name, ", op: measured_moment, in: measured, moment: ", port.name,
                 ", precision: ", vx::type_name(vx::real_type(step.input().type)), "}\n");
  }
  return steps;
}

std::string zscore_steps(const vx::Step& step) {
  return vx::text("- {id: moments, op: image_moments, in: [image",
                  step.input_count() > 1 ? ", mask" : "",
                  "]}\n- {id: score, op: expr, code: \"(image - moments.mean - moments.mean_rest) "
                  "/ where(moments.std == 0, 1, moments.std)\"}");
}

std::string flat_field_steps(const vx::Step& step) {
  const char* type =
      vx::type_name(std::max(vx::real_type(step.input(0).type), vx::real_type(step.input(1).type)));
  const char* less_dark = step.input_count() > 2 ? " - dark" : "";
  return vx::text("- {id: gain, op: expr, code: ", type, "(flat)", less_dark,
                  "}\n- {id: moments, op: image_moments}\n- {id: correct, op: expr, code: (image",
                  less_dark, ") / gain * moments.mean}");
}

}  // namespace

void add_statistics(vx::Plugin& plugin) {
  const std::vector<vx::Port> masked = {{"image"}, mask_port()};
  plugin.add({.name = "statistics",
              .summary = "A row with the count, mean, std, min, max and sum of the values.",
              .help = "std is the population's, and NaNs are skipped.",
              .inputs = masked,
              .outputs = {table_port()},
              .expand = [](const vx::Step& step) {
                return measure_steps(step) + "- {id: row, op: measured_row}";
              }});
  plugin.add({.name = "measured_row",
              .inputs = {table_port()},
              .outputs = {table_port()},
              .flags = vx::on_every_device | VX_OPERATION_INTERNAL,
              .run = set_row});
  plugin.add({.name = "image_moments",
              .summary = "Scalars in the image's real type; the mean is mean + mean_rest.",
              .inputs = masked,
              .outputs = moment_ports(),
              .flags = VX_OPERATION_INTERNAL,
              .expand = moment_steps});
  plugin.add({.name = "measured_moment",
              .inputs = {table_port()},
              .outputs = {scalar_port("value")},
              .parameters = {{"moment", VX_PARAMETER_TEXT}, {"precision", VX_PARAMETER_TYPE}},
              .flags = vx::on_every_device | VX_OPERATION_INTERNAL,
              .infer = [](const vx::Step& step,
                          vx::Outputs outputs) { outputs[0]->type = step.choice("precision"); },
              .run = set_moment});
  plugin.add({.name = "zscore",
              .summary = "Subtracts the mean and divides by the population's deviation.",
              .help = "Both come from inside the mask and apply everywhere. A deviation of 0 "
                      "counts as 1, and an empty mask gives NaN.",
              .inputs = masked,
              .expand = zscore_steps});
  plugin.add(
      {.name = "flat_field",
       .summary = "Evens out the lighting: (image - dark) / (flat - dark) * mean(flat - dark).",
       .inputs = {{"image"},
                  {"flat", "An image of a uniform sample."},
                  {"dark", "An image without light; 0 if left out.", VX_VALUE_IMAGE,
                   VX_PORT_OPTIONAL}},
       .expand = flat_field_steps});
}

}  // namespace intensity
