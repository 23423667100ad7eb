// How well two label images agree, from the sizes of each one's labels and of what they share.
#include <cstdlib>
#include <map>

#include <voxloom/sdk/table.hpp>

#include "measurement.hpp"

namespace measurement {
namespace {

/// For each label, its voxels in a, in b and in both.
using Sizes = std::map<double, std::array<double, 3>>;

/// A pair of bytes is a label of 16 bits, so one pass counts them. Wider pairs could be too many.
std::string counting_steps(const vx::Step& step) {
  if (step.input(0).type == VX_UINT8 && step.input(1).type == VX_UINT8) {
    return "- {id: pairs, op: expr, code: a * 256 + b, type: uint16}\n"
           "- {id: sizes, op: measure}\n"
           "- {id: table, op: compare_pairs}";
  }
  return "- {id: first, op: as_labels, in: a}\n"
         "- {id: second, op: as_labels, in: b}\n"
         "- {id: in_a, op: measure, in: first}\n"
         "- {id: in_b, op: measure, in: second}\n"
         "- {id: both, op: expr, code: 'where(first == second, first, 0)', type: uint32}\n"
         "- {id: in_both, op: measure}\n"
         "- {id: table, op: compare_sizes, in: [in_a, in_b, in_both]}";
}

template <class Take>
void for_each_size(const vx::Call& call, uint32_t input, const Take& take) {
  const vx_table& sizes = call.input_table(input);
  const auto ids = vx::numbers_of(sizes, "label");
  const auto voxels = vx::numbers_of(sizes, "voxels");
  for (const int64_t row : vx::rows_for(sizes, call.region())) {
    take(ids[row], voxels[row]);
  }
}

void list_overlaps(const vx::Call& call, const Sizes& labels) {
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

void compare_sizes(const vx::Call& call) {
  Sizes labels;
  for (uint32_t input = 0; input < call.input_count(); ++input) {
    for_each_size(call, input, [&](double label, double voxels) { labels[label][input] = voxels; });
  }
  list_overlaps(call, labels);
}

void compare_pairs(const vx::Call& call) {
  Sizes labels;
  for_each_size(call, 0, [&](double pair, double voxels) {
    const auto [a, b] = std::div(static_cast<int>(pair), 256);
    labels[a][0] += voxels;
    labels[b][1] += voxels;
    labels[a][2] += a == b ? voxels : 0;
  });
  labels.erase(0);
  list_overlaps(call, labels);
}

}  // namespace

void add_overlap(vx::Plugin& plugin) {
  plugin.add({.name = "overlap",
              .summary = "A row for each id: how well two label images agree on it.",
              .help = "Columns: label, voxels_a, voxels_b, voxels_both, dice, jaccard.",
              .inputs = {{"a"}, {"b"}},
              .outputs = one_table(),
              .expand = counting_steps});
  plugin.add({.name = "compare_pairs",
              .inputs = {{"pairs", "", VX_VALUE_TABLE}},
              .outputs = one_table(),
              .flags = vx::on_every_device | VX_OPERATION_INTERNAL,
              .run = compare_pairs});
  plugin.add({.name = "compare_sizes",
              .inputs = {{"a", "", VX_VALUE_TABLE},
                         {"b", "", VX_VALUE_TABLE},
                         {"both", "", VX_VALUE_TABLE}},
              .outputs = one_table(),
              .flags = vx::on_every_device | VX_OPERATION_INTERNAL,
              .run = compare_sizes});
}

}  // namespace measurement
