// Colocalization, from `measure` of a few images within one region.
#include <voxloom/sdk/table.hpp>

#include "measurement.hpp"

namespace measurement {
namespace {

void combine(const vx::Call& call) {
  const auto value = [&](uint32_t input, const char* column) {
    const std::vector<int64_t> rows = vx::rows_for(call.input_table(input), call.region());
    return rows.empty() ? no_value : vx::numbers_of(call.input_table(input), column)[rows[0]];
  };
  vx::TableBuilder table;
  const auto add = [&](const char* name, double number) {
    table.add(name, std::array{number}, std::identity());
  };
  add("voxels", std::isnan(value(0, "voxels")) ? 0 : value(0, "voxels"));
  add("pearson", std::clamp(value(2, "mean") / value(0, "std") / value(1, "std"), -1.0, 1.0));
  add("manders_a", value(3, "sum") / value(0, "sum"));
  add("manders_b", value(4, "sum") / value(1, "sum"));
  table.set(call);
}

/// Means are subtracted before the product, which would otherwise lose a faint signal on a high
/// offset.
std::string steps(const vx::Step& step) {
  std::string text =
      vx::text("- {id: inside, op: expr, code: '", step.input_count() > 2 ? "mask and " : "",
               "not isnan(a) and not isnan(b)'}\n");
  for (const char* name : {"a", "b"}) {
    text +=
        vx::text("- {id: of_", name, ", op: measure, in: [inside, ", name, "]}\n", "- {id: mean_",
                 name, ", op: paint_labels, in: [inside, of_", name, "], column: mean, type: ",
                 vx::type_name(vx::real_type(step.input(name[0] - 'a').type)), "}\n");
  }
  return text +
         "- {id: product, op: expr, code: (a - mean_a) * (b - mean_b)}\n"
         "- {id: covariance, op: measure, in: [inside, product]}\n"
         "- {id: a_in_b, op: expr, code: 'where(b > $threshold_b, a, 0)'}\n"
         "- {id: of_a_in_b, op: measure, in: [inside, a_in_b]}\n"
         "- {id: b_in_a, op: expr, code: 'where(a > $threshold_a, b, 0)'}\n"
         "- {id: of_b_in_a, op: measure, in: [inside, b_in_a]}\n"
         "- {id: table, op: colocalization_table, in: [of_a, of_b, covariance, of_a_in_b, "
         "of_b_in_a]}";
}

}  // namespace

void add_agreement(vx::Plugin& plugin) {
  std::vector<vx::Port> tables;
  for (const char* name : {"a", "b", "covariance", "a_in_b", "b_in_a"}) {
    tables.push_back({name, "", VX_VALUE_TABLE});
  }
  plugin.add({.name = "colocalization_table",
              .inputs = tables,
              .outputs = one_table(),
              .flags = VX_OPERATION_NATIVE | VX_OPERATION_INTERNAL,
              .run = combine});
  plugin.add({.name = "colocalization",
              .summary = "Pearson's and Manders' coefficients of two images.",
              .help = "Columns: voxels, pearson, manders_a (the share of a's sum where b is above "
                      "its threshold), manders_b.",
              .inputs = {{"a"},
                         {"b"},
                         {"mask", "Only its voxels count.", VX_VALUE_IMAGE, VX_PORT_OPTIONAL}},
              .outputs = one_table(),
              .parameters = {{"threshold_a", VX_PARAMETER_NUMBER, "For manders_b.", "0"},
                             {"threshold_b", VX_PARAMETER_NUMBER, "For manders_a.", "0"}},
              .expand = steps});
}

}  // namespace measurement
