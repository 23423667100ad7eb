// Images of 8 and 16 bits are matched through their histograms, and others by match_sorted.
#include <functional>

#include <voxloom/sdk/table.hpp>

#include "histogram.hpp"
#include "intensity.hpp"
#include "matching.hpp"

namespace intensity {
namespace {

void set_filled_bins(const vx::Call& call) {
  ValueCounts rows;
  auto value = vx::value_of<double>(call.input_scalar(1));
  for (const uint64_t count : vx::StateReader(call.state()).get_array<uint64_t>()) {
    if (count > 0) {
      rows.push_back({value, count});
    }
    ++value;
  }
  vx::TableBuilder table;
  table.add("value", rows, std::mem_fn(&ValueCount::value));
  table.add("count", rows, std::mem_fn(&ValueCount::count));
  table.set(call);
}

ValueCounts counts_in(const vx::Call& call, uint32_t input) {
  const vx_table& table = call.input_table(input);
  const auto values = vx::numbers_of(table, "value");
  const auto counts = vx::numbers_of(table, "count");
  ValueCounts rows;
  for (const int64_t row : vx::rows_for(table, call.region())) {
    rows.push_back({values[row], static_cast<uint64_t>(counts[row])});
  }
  return rows;
}

std::string counting_steps(const char* image) {
  return vx::text("- {id: ", image, "_range, op: image_range, in: ", image, "}\n- {id: ", image,
                  "_values, op: count_small_values, in: [", image, ", ", image, "_range.min, ",
                  image, "_range.max]}\n");
}

std::string matching_steps(const vx::Step& step) {
  for (const int axis : {VX_C, VX_T}) {
    if (vx::has_axis(step.input(1), axis) &&
        step.input(1).shape[axis] != step.input().shape[axis]) {
      throw vx::invalid(vx::text("the reference has the length ", step.input(1).shape[axis],
                                 " along ", vx::axis_letters[axis], " and the image ",
                                 step.input().shape[axis],
                                 "; it needs the same length, or no such axis"));
    }
  }
  if (vx::type_bytes(step.input(0).type) > 2 || vx::type_bytes(step.input(1).type) > 2) {
    return "- {op: match_sorted, in: [image, reference]}";
  }
  return vx::text(counting_steps("image"), counting_steps("reference"),
                  "- {id: match, op: match_values, in: [image, image_values, reference_values]}");
}

}  // namespace

void add_histogram_match(vx::Plugin& plugin) {
  plugin.add(
      {.name = "histogram_match",
       .summary = "Gives an image the distribution of values of another.",
       .help = "As skimage.exposure.match_histograms, from every distinct value.",
       .inputs = {{"image"}, {"reference", "Of any size.", VX_VALUE_IMAGE, VX_PORT_OWN_GRID}},
       .expand = matching_steps});
  plugin.add({.name = "match_values",
              .inputs = {{"image"}, table_port("own"), table_port("wanted")},
              .flags = vx::on_every_device | VX_OPERATION_INTERNAL,
              .infer = infer_real,
              .tiling = VX_TILING_LOCAL,
              .scratch_bytes = matching_bytes,
              .run = [](const vx::Call& call) {
                apply_matches(call, matches_of(counts_in(call, 1), counts_in(call, 2)));
              }});
  plugin.add(from_histogram({.name = "count_small_values",
                             .summary = "The distinct values of an 8- or 16-bit image.",
                             .outputs = {table_port()},
                             .run = set_filled_bins}));
  plugin.add(match_sorted());
}

}  // namespace intensity
