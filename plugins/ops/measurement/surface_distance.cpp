// How far the surfaces of two masks lie apart.
#include <numeric>

#include <hwy/contrib/sort/vqsort.h>

#include <voxloom/sdk/table.hpp>

#include "set_voxels.hpp"

namespace measurement {
namespace {

/// The inputs are each surface, followed by the distance to the other.
void find_distances(const vx::Call& call, const vx::StateWriter& state) {
  for (const uint32_t surface : {0U, 2U}) {
    state.put_array(find_set_voxels(call, surface, surface + 1).values);
  }
}

void summarise_distances(const vx::Call& call) {
  std::vector<double> distances;
  for (vx::StateReader state(call.state()); !state.done();) {
    const auto part = state.get_array<double>();
    distances.insert(distances.end(), part.begin(), part.end());
  }
  // Highway's sort may turn an infinity into the greatest finite number.
  const auto infinite =
      std::ranges::partition(distances, [](double each) { return std::isfinite(each); });
  hwy::Sorter()(distances.data(), distances.size() - infinite.size(), hwy::SortAscending());
  if (distances.empty()) {
    distances = {no_value};
  }
  const double place = 0.95 * static_cast<double>(distances.size() - 1);
  const double below = distances[static_cast<size_t>(place)];
  const double above = distances[static_cast<size_t>(std::ceil(place))];
  vx::TableBuilder table;
  const auto add = [&](const char* name, double value) {
    table.add(name, std::array{value}, std::identity());
  };
  add("hausdorff", distances.back());
  add("hausdorff_95", below == above ? below : std::lerp(below, above, place - std::floor(place)));
  add("mean", std::accumulate(distances.begin(), distances.end(), 0.0) /
                  static_cast<double>(distances.size()));
  table.set(call);
}

std::string between_surfaces(const vx::Step& step) {
  std::string text;
  for (const char* name : {"a", "b"}) {
    std::string inner = "true";
    std::string before;
    for (int axis = 0; axis < vx::spatial_rank(step.input()); ++axis, before += "0, ") {
      inner += vx::text(" and ", name, "[", before, "1] and ", name, "[", before, "-1]");
    }
    text += vx::text("- {id: surface_", name, ", op: expr, border: constant, code: '", name,
                     " and not (", inner, ")'}\n", "- {id: off_", name, ", op: not}\n- {id: to_",
                     name, ", op: distance}\n");
  }
  return text + "- {id: table, op: distance_summary, in: [surface_a, to_b, surface_b, to_a]}";
}

}  // namespace

void add_surface_distance(vx::Plugin& plugin) {
  plugin.add(over_set_voxels({.name = "distance_summary",
                              .inputs = {{"a"}, {"to_b"}, {"b"}, {"to_a"}},
                              .partial = find_distances,
                              .run = summarise_distances}));
  plugin.add({.name = "surface_distance",
              .summary = "How far the surfaces of two masks lie apart.",
              .help = "Columns: hausdorff, hausdorff_95 and mean, of the distances from each "
                      "surface's voxels to the other surface, taken together.",
              .inputs = {{"a"}, {"b"}},
              .outputs = one_table(),
              .expand = between_surfaces});
}

}  // namespace measurement
