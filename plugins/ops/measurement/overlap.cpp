// How well two label images agree, from the sizes of each one's labels and of what they share.
#include <map>

#include <voxloom/sdk/labels.hpp>
#include <voxloom/sdk/table.hpp>

#include "measurement.hpp"

namespace measurement {
namespace {

void list_overlaps(const vx::Call& call) {
  std::map<double, std::array<double, 3>> labels;
  for (uint32_t input = 0; input < call.input_count(); ++input) {
    const vx_table& sizes = call.input_table(input);
    const auto ids = vx::numbers_of(sizes, "label");
    const auto voxels = vx::numbers_of(sizes, "voxels");
    for (const int64_t row : vx::rows_for(sizes, call.region())) {
      labels[ids[row]][input] = voxels[row];
    }
  }
  vx::TableBuilder table;
  const auto add = [&](const char* name, double (*value)(double a, double b, double both)) {
    table.add(name, labels, [&](const auto& row) { return std::apply(value, row.second); });
  };
  table.add("label", labels, [](const auto& row) { return row.first; });
  add("voxels_a", [](double a, double, double) { return a; });
  add("voxels_b", [](double, double b, double) { return b; });
  add("voxels_both", [](double, double, double both) { return both; });
  add("dice", [](double a, double b, double both) { return 2 * both / (a + b); });
  add("jaccard", [](double a, double b, double both) { return both / (a + b - both); });
  table.set(call);
}

}  // namespace

void add_overlap(vx::Plugin& plugin) {
  vx::add_with_checked_labels(
      plugin,
      {.name = "overlap",
       .summary = "A row for each id: how well two label images agree on it.",
       .help = "Columns: label, voxels_a, voxels_b, voxels_both, dice, jaccard.",
       .inputs = {{"a"}, {"b"}},
       .outputs = one_table(),
       .expansion = "- {id: in_a, op: measure, in: a}\n"
                    "- {id: in_b, op: measure, in: b}\n"
                    "- {id: both, op: expr, code: 'where(a == b, a, 0)', type: uint32}\n"
                    "- {id: in_both, op: measure}\n"
                    "- {id: table, op: compare_sizes, in: [in_a, in_b, in_both]}"},
      {0, 1});
  plugin.add({.name = "compare_sizes",
              .inputs = {{"a", "", VX_VALUE_TABLE},
                         {"b", "", VX_VALUE_TABLE},
                         {"both", "", VX_VALUE_TABLE}},
              .outputs = one_table(),
              .flags = vx::on_every_device | VX_OPERATION_INTERNAL,
              .run = list_overlaps});
}

}  // namespace measurement
