#include <voxloom/sdk/table.hpp>

#include "measurement.hpp"
#include "moments.hpp"

namespace measurement {
namespace {

using Rows = std::span<const Moments>;

long double centroid(const Moments& row, int axis) {
  const Wide sum = row.index_sums[axis];
  // The processor converts 64 bits by itself.
  return (sum <= INT64_MAX ? static_cast<long double>(static_cast<int64_t>(sum))
                           : static_cast<long double>(sum)) /
         row.voxels;
}

void add_places(vx::TableBuilder& table, Rows rows, const vx_image_info& image) {
  const auto for_each_axis = [&](const char* prefix, const auto& value) {
    for (int axis = 0; axis < vx::spatial_rank(image); ++axis) {
      table.add(std::string(prefix) + vx::axis_letters[axis], rows,
                [&](const Moments& row) { return value(row, axis); });
    }
  };
  table.add("label", rows, [](const Moments& row) { return row.label; });
  table.add("voxels", rows, [](const Moments& row) { return row.voxels; });
  table.add("size", rows, [size = voxel_size(image)](const Moments& row) {
    return static_cast<double>(row.voxels) * size;
  });
  for_each_axis("centroid_", centroid);
  for_each_axis("position_", [&](const Moments& row, int axis) {
    long double position = image.origin[axis];
    for (int along = 0; along < vx::spatial_rank(image); ++along) {
      const double step = image.direction[3 * axis + along] * image.spacing[along];
      position += step != 0 ? step * centroid(row, along) : 0;
    }
    return position;
  });
  for_each_axis("bbox_min_", [](const Moments& row, int axis) { return row.first[axis]; });
  for_each_axis("bbox_max_", [](const Moments& row, int axis) { return row.last[axis]; });
}

bool has_infinity(const Moments& row) {
  return row.values > 0 && !std::isfinite(row.least / 2 + row.greatest / 2);
}

long double sum_of(const Moments& row) {
  return has_infinity(row) ? row.least + row.greatest
                           : row.sum + static_cast<long double>(row.whole_sum);
}

/// About the whole number nearest the mean, which keeps all but the last step exact.
long double whole_spread(const Moments& row) {
  const Wide centre = row.whole_sum / row.values;
  const Wide rest = row.whole_sum - centre * row.values;
  const UnsignedWide squares =
      row.whole_squares - static_cast<UnsignedWide>(centre * (row.whole_sum + rest));
  return static_cast<long double>(squares) - static_cast<long double>(rest) * rest / row.values;
}

void add_intensities(vx::TableBuilder& table, Rows rows, vx_type type) {
  const auto add = [&](const char* name, const auto& value) {
    table.add(name, rows, [&](const Moments& row) {
      return row.values > 0 ? static_cast<double>(value(row)) : no_value;
    });
  };
  add("mean", [](const Moments& row) { return sum_of(row) / row.values; });
  add("std", [&](const Moments& row) {
    const long double spread = sums_exactly(type) ? whole_spread(row) : row.spread;
    return has_infinity(row) ? no_value : std::sqrt(std::max(spread, 0.0L) / row.values);
  });
  add("min", [](const Moments& row) { return row.least; });
  add("max", [](const Moments& row) { return row.greatest; });
  table.add("sum", rows, sum_of);
}

void partial(const vx::Call& call, const vx::StateWriter& state) {
  state.put_array(call.native() ? moments_on_host(call) : moments_with_kernel(call));
}

void merge(const vx::Step&, vx::States states, bool, const vx::StateWriter& merged) {
  std::vector<Rows> lists;
  for (const vx_bytes& state : states) {
    lists.push_back(vx::StateReader(state).get_array<Moments>());
  }
  // No list has a label twice.
  if (lists.size() == 1 &&
      std::ranges::is_sorted(lists[0], {}, [](const Moments& row) { return row.label; })) {
    merged.put_state(states[0]);
  } else {
    merged.put_array(combined(lists));
  }
}

void finish(const vx::Call& call) {
  const Rows rows = vx::StateReader(call.state()).get_array<Moments>();
  vx::TableBuilder table;
  add_places(table, rows, call.input());
  if (call.input_count() > 1) {
    add_intensities(table, rows, call.input(1).type);
  }
  table.set(call);
}

}  // namespace

double voxel_size(const vx_image_info& image) {
  const auto product = [&](int a, int b) {
    const double* m = image.direction;
    return std::max(a, b) >= vx::spatial_rank(image)
               ? (a == b ? 1 : 0)
               : m[a] * m[b] + m[3 + a] * m[3 + b] + m[6 + a] * m[6 + b];
  };
  const double xy = product(VX_X, VX_Y);
  const double xz = product(VX_X, VX_Z);
  const double yz = product(VX_Y, VX_Z);
  const double squared = 1 + 2 * xy * xz * yz - xy * xy - xz * xz - yz * yz;
  double size = squared > 1 - 1e-9 ? 1 : std::sqrt(squared);
  for (int axis = 0; axis < vx::spatial_rank(image); ++axis) {
    size *= image.spacing[axis];
  }
  return size;
}

vx::Operation measure() {
  return {
      .name = "measure",
      .summary = "A row for each label: its size, place and, with an image, its intensities.",
      .help =
          "Columns: label, voxels, size, centroid_x.., position_x.., bbox_min_x.., bbox_max_x.., "
          "and mean, std, min, max, sum.\n"
          "size and position are physical; centroid and the inclusive box are indices. std is "
          "the population's, and NaNs are skipped.",
      .inputs = {{"labels", "Whole numbers up to 4294967295; 0 is background."},
                 {"image", "The intensities.", VX_VALUE_IMAGE, VX_PORT_OPTIONAL}},
      .outputs = one_table(),
      .flags = vx::on_every_device | VX_OPERATION_READS_ROWS,
      .tiling = VX_TILING_MERGE,
      .scratch_bytes = table_bytes,
      .partial = partial,
      .merge = merge,
      .run = finish};
}

}  // namespace measurement
