// A table of a mask's set voxels.
#include <memory>

#include "set_voxels.hpp"

namespace measurement {
namespace {

struct Point {
  /// Within the volume, so that points ascend in raster order.
  int64_t index;
  double value;
};

void find_points(const vx::Call& call, const vx::StateWriter& state) {
  const SetVoxels voxels = find_set_voxels(call, 0, 1);
  const vx_region& tile = call.region();
  const int64_t* shape = call.input().shape;
  const int64_t width = tile.extent[VX_X];
  std::vector<Point> points(voxels.indices.size());
  int64_t row_end = 0;
  int64_t shift = 0;
  for (size_t point = 0; point < points.size(); ++point) {
    const int64_t index = voxels.indices[point];
    if (index >= row_end) {
      const int64_t row = index / width;
      const int64_t y = tile.start[VX_Y] + row % tile.extent[VX_Y];
      const int64_t z = tile.start[VX_Z] + row / tile.extent[VX_Y];
      row_end = (row + 1) * width;
      shift = (z * shape[VX_Y] + y) * shape[VX_X] + tile.start[VX_X] - row * width;
    }
    points[point] = {index + shift, voxels.values[point]};
  }
  state.put_array(points);
}

/// Those of one tile need no copy.
std::span<const Point> in_raster_order(vx::StateReader state, std::vector<Point>& copy) {
  const auto first = state.get_array<Point>();
  if (state.done()) {
    return first;
  }
  copy.assign(first.begin(), first.end());
  while (!state.done()) {
    const auto next = state.get_array<Point>();
    copy.insert(copy.end(), next.begin(), next.end());
  }
  std::ranges::sort(copy, {}, &Point::index);
  return copy;
}

/// `columns` are the indices, the positions and the values, each `pitch` after the last.
void fill_rows(const vx_image_info& image, std::span<const Point> points, double* columns,
               int64_t pitch) {
  const int rank = vx::spatial_rank(image);
  const int64_t width = image.shape[VX_X];
  std::array<double, 3> place{};
  int64_t row_end = 0;
  for (const Point& point : points) {
    if (point.index >= row_end) {
      const int64_t row = point.index / width;
      const int64_t plane = row / image.shape[VX_Y];
      place = {0, static_cast<double>(row % image.shape[VX_Y]), static_cast<double>(plane)};
      row_end = (row + 1) * width;
    }
    place[VX_X] = static_cast<double>(point.index - (row_end - width));
    for (int axis = 0; axis < rank; ++axis) {
      double position = image.origin[axis];
      for (int along = VX_X; along <= VX_Z; ++along) {
        position += image.direction[3 * axis + along] * image.spacing[along] * place[along];
      }
      columns[axis * pitch] = place[axis];
      columns[(rank + axis) * pitch] = position;
    }
    columns[2 * pitch * rank] = point.value;
    ++columns;
  }
}

void list_points(const vx::Call& call) {
  std::vector<Point> copy;
  const auto points = in_raster_order(vx::StateReader(call.state()), copy);
  std::vector<std::string> names;
  for (const char* prefix : {"", "position_"}) {
    for (const char axis : vx::axis_letters.substr(0, vx::spatial_rank(call.input()))) {
      names.push_back(vx::text(prefix, axis));
    }
  }
  names.emplace_back("value");
  const int64_t rows = std::ssize(points);
  const auto numbers = std::make_unique_for_overwrite<double[]>(names.size() * rows);
  vx::parallel_ranges(call.host(), rows, 1 << 16, [&](int64_t first, int64_t last, int) {
    fill_rows(call.input(), points.subspan(first, last - first), &numbers[first], rows);
  });
  std::vector<vx_column> columns;
  columns.reserve(names.size());
  for (const std::string& name : names) {
    columns.push_back(
        {sizeof(vx_column), name.c_str(), numbers.get() + columns.size() * rows, nullptr});
  }
  const auto list = vx::pointer_list(columns);
  call.set_table(0, {sizeof(vx_table), rows, list.data()});
}

}  // namespace

void add_points(vx::Plugin& plugin) {
  plugin.add(over_set_voxels({.name = "set_voxels",
                              .inputs = {{"mask"}, {"image"}},
                              .partial = find_points,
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
}

}  // namespace measurement
