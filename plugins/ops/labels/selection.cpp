// Keeping and renumbering labels: `measure`, and then a lookup that follows from its table.
#include <voxloom/sdk/table.hpp>

#include "labels.hpp"

namespace labels {
namespace {

/// Each of the volume's labels with its value in a column, in ascending order.
Mapping column_of(const vx::Call& call, const std::string& name) {
  const vx_table& table = call.input_table(1);
  const auto ids = vx::numbers_of(table, "label");
  const auto values = vx::numbers_of(table, name);
  Mapping rows;
  for (const int64_t row : vx::rows_for(table, call.region())) {
    rows.emplace_back(static_cast<uint32_t>(ids[row]), values[row]);
  }
  return rows;
}

void keep(const vx::Call& call, Mapping kept) {
  for (auto& [id, value] : kept) {
    value = id;
  }
  look_up(call, std::move(kept));
}

void renumber(const vx::Call& call) {
  Mapping rows = column_of(call, "label");
  for (size_t rank = 0; rank < rows.size(); ++rank) {
    rows[rank].second = static_cast<double>(rank + 1);
  }
  look_up(call, std::move(rows));
}

void keep_by_size(const vx::Call& call) {
  Mapping rows = column_of(call, "voxels");
  std::erase_if(rows, [least = call.number("min_voxels"), most = call.number("max_voxels")](
                          const auto& row) { return row.second < least || row.second > most; });
  keep(call, std::move(rows));
}

void keep_by_rank(const vx::Call& call) {
  Mapping rows = column_of(call, "voxels");
  std::ranges::stable_sort(rows, std::greater(), &Mapping::value_type::second);
  rows.resize(std::min(rows.size(), call.number<size_t>("count")));
  keep(call, std::move(rows));
}

void keep_inner(const vx::Call& call) {
  Mapping rows = column_of(call, "label");
  for (int axis = 0; axis < vx::spatial_rank(call.input()); ++axis) {
    if (call.choice("faces") == 1 && axis == VX_Z) {
      continue;
    }
    const Mapping first = column_of(call, vx::text("bbox_min_", vx::axis_letters[axis]));
    const Mapping last = column_of(call, vx::text("bbox_max_", vx::axis_letters[axis]));
    for (size_t row = 0; row < rows.size(); ++row) {
      const bool touches = first[row].second == 0 ||
                           last[row].second + 1 == static_cast<double>(call.input().shape[axis]);
      rows[row].second = touches ? 0 : rows[row].second;
    }
  }
  look_up(call, std::move(rows));
}

std::string measure_first(const vx::Step& step) {
  const vx_operation& operation = *step.abi()->operation;
  std::string passed;
  for (const vx_parameter* parameter : vx::entries(operation.parameters)) {
    passed += vx::text(", ", parameter->name, ": $", parameter->name);
  }
  return vx::text("[{id: objects, op: measure}, {id: lookup, op: ", operation.name,
                  "_by_table, in: [labels, objects]", passed, "}]");
}

/// Adds the operation, and its second half under the name `inner`.
void add_pair(vx::Plugin& plugin, vx::Operation outer, const char* inner,
              void (*run)(const vx::Call&)) {
  plugin.add(looking_up(
      {.name = inner, .parameters = outer.parameters, .flags = VX_OPERATION_INTERNAL, .run = run}));
  outer.inputs = {labels_port()};
  outer.expand = measure_first;
  plugin.add(outer);
}

void check_sizes(const vx::Step& step, vx::Outputs) {
  if (step.number("min_voxels") > step.number("max_voxels")) {
    throw vx::invalid("`min_voxels` must not be above `max_voxels`", "min_voxels");
  }
}

}  // namespace

void add_selections(vx::Plugin& plugin) {
  add_pair(plugin,
           {.name = "relabel", .summary = "Numbers the labels from 1, in the order of their ids."},
           "relabel_by_table", renumber);
  add_pair(
      plugin,
      {.name = "filter_labels",
       .summary = "Keeps the labels within a range of sizes, with their ids.",
       .parameters =
           {{.name = "min_voxels", .help = "Inclusive.", .default_value = "0", .minimum = 0},
            {.name = "max_voxels", .help = "Inclusive.", .default_value = "inf", .minimum = 0}},
       .infer = check_sizes},
      "filter_labels_by_table", keep_by_size);
  add_pair(plugin,
           {.name = "keep_largest",
            .summary = "Keeps the largest labels, with their ids.",
            .parameters = {{.name = "count",
                            .kind = VX_PARAMETER_INTEGER,
                            .help = "The lowest id wins a tie.",
                            .default_value = "1",
                            .minimum = 1}}},
           "keep_largest_by_table", keep_by_rank);
  add_pair(plugin,
           {.name = "remove_border_labels",
            .summary = "Drops each label that touches a face of the image.",
            .parameters = {{"faces",
                            VX_PARAMETER_CHOICE,
                            "With xy, the top and bottom of a stack do not count.",
                            "all",
                            {"all", "xy"}}}},
           "remove_border_labels_by_table", keep_inner);
}

}  // namespace labels
