// Tables from the single voxels of a mask: the voxels themselves, and distances between surfaces.
#include <numeric>

#include <hwy/contrib/sort/vqsort.h>

#include <voxloom/sdk/table.hpp>

#include "runs.hpp"

namespace measurement {
namespace {

struct Point {
  /// z, y and x, so that keys ascend in raster order.
  std::array<int64_t, 3> key;
  double value;
};

void find_points(const vx::Call& call, const vx::StateWriter& state) {
  std::vector<Point> points;
  for_each_run(call, {.values = 1, .single_voxels = true}, [&](const Run& run) {
    points.push_back({{run.start[VX_Z], run.start[VX_Y], run.start[VX_X]}, run.sum});
  });
  state.put_array(points);
}

template <class Item>
void concatenate(const vx::Step&, vx::States states, bool, const vx::StateWriter& merged) {
  if (states.size() == 1) {
    merged.put_array(vx::StateReader(states[0]).get_array<Item>());
  } else {
    merged.put_array(all_of<Item>(states));
  }
}

void list_points(const vx::Call& call) {
  const vx_image_info& image = call.input();
  std::span<const Point> points = vx::StateReader(call.state()).get_array<Point>();
  std::vector<Point> sorted;
  if (!std::ranges::is_sorted(points, {}, &Point::key)) {
    sorted.assign(points.begin(), points.end());
    std::ranges::sort(sorted, {}, &Point::key);
    points = sorted;
  }
  vx::TableBuilder table;
  for (int axis = 0; axis < vx::spatial_rank(image); ++axis) {
    table.add(vx::text(vx::axis_letters[axis]), points,
              [&](const Point& point) { return point.key[2 - axis]; });
  }
  for (int axis = 0; axis < vx::spatial_rank(image); ++axis) {
    table.add(vx::text("position_", vx::axis_letters[axis]), points, [&](const Point& point) {
      double position = image.origin[axis];
      for (int along = VX_X; along <= VX_Z; ++along) {
        position += image.direction[3 * axis + along] * image.spacing[along] *
                    static_cast<double>(point.key[2 - along]);
      }
      return position;
    });
  }
  table.add("value", points, [](const Point& point) { return point.value; });
  table.set(call);
}

/// The inputs are each surface, followed by the distance to the other.
void find_distances(const vx::Call& call, const vx::StateWriter& state) {
  std::vector<double> distances;
  for (const uint32_t surface : {0U, 2U}) {
    for_each_run(call, {surface, surface, surface + 1, true},
                 [&](const Run& run) { distances.push_back(run.sum); });
  }
  state.put_array(distances);
}

void summarise_distances(const vx::Call& call) {
  std::vector<double> distances = all_of<double>(std::array{call.state()});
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

void add_points(vx::Plugin& plugin) {
  plugin.add(over_runs({.name = "set_voxels",
                        .inputs = {{"mask"}, {"image"}},
                        .flags = VX_OPERATION_INTERNAL,
                        .partial = find_points,
                        .merge = concatenate<Point>,
                        .run = list_points}));
  plugin.add({.name = "points",
              .summary = "A row for each voxel of a mask, in raster order.",
              .help = "Columns: the indices x.., position_x.., and the value of the image or else "
                      "of the mask.",
              .inputs = {{"mask", "Any value but zero is set."},
                         {"image", "", VX_VALUE_IMAGE, VX_PORT_OPTIONAL}},
              .outputs = one_table(),
              .expand = [](const vx::Step& step) {
                return vx::text(
                    "[{id: set, op: expr, code: mask != 0}, {id: table, op: set_voxels, in: [set, ",
                    step.input_count() > 1 ? "image" : "mask", "]}]");
              }});
  plugin.add(over_runs({.name = "distance_summary",
                        .inputs = {{"a"}, {"to_b"}, {"b"}, {"to_a"}},
                        .flags = VX_OPERATION_INTERNAL,
                        .partial = find_distances,
                        .merge = concatenate<double>,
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
