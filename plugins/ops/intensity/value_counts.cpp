// Tables of an image's distinct finite values in ascending order, and how often each occurs.
#include <functional>

#include <hwy/contrib/sort/vqsort.h>

#include <voxloom/sdk/table.hpp>

#include "histogram.hpp"
#include "intensity.hpp"
#include "merge_runs.kernel.h"

namespace intensity {
namespace {

struct ValueCount {
  double value;
  uint64_t count;
};

using ValueCounts = std::vector<ValueCount>;

void set_table(const vx::Call& call, std::span<const ValueCount> rows) {
  vx::TableBuilder table;
  table.add("value", rows, std::mem_fn(&ValueCount::value));
  table.add("count", rows, std::mem_fn(&ValueCount::count));
  table.set(call);
}

void set_filled_bins(const vx::Call& call) {
  ValueCounts rows;
  auto value = vx::value_of<double>(call.input_scalar(1));
  for (const uint64_t count : vx::StateReader(call.state()).get_array<uint64_t>()) {
    if (count > 0) {
      rows.push_back({value, count});
    }
    ++value;
  }
  set_table(call, rows);
}

/// It is not below the last row's value.
void append(ValueCounts& rows, const ValueCount& row) {
  if (!rows.empty() && rows.back().value == row.value) {
    rows.back().count += row.count;
  } else if (std::isfinite(row.value)) {
    rows.push_back({row.value + 0.0, row.count});  // Both zeros are +0.
  }
}

ValueCounts joined(std::span<const std::span<const ValueCount>> lists) {
  if (lists.size() == 1) {
    return {lists[0].begin(), lists[0].end()};
  }
  std::array<ValueCounts, 2> kept;
  const auto half = [&](size_t side, std::span<const std::span<const ValueCount>> some) {
    return some.size() == 1 ? some[0] : std::span<const ValueCount>(kept[side] = joined(some));
  };
  const auto first = half(0, lists.first(lists.size() / 2));
  const auto second = half(1, lists.subspan(lists.size() / 2));
  ValueCounts rows;
  rows.reserve(first.size() + second.size());
  for (auto a = first.begin(), b = second.begin(); a != first.end() || b != second.end();) {
    append(rows, b == second.end() || (a != first.end() && a->value < b->value) ? *a++ : *b++);
  }
  return rows;
}

template <class Real>
ValueCounts counted(const std::vector<Real>& sorted) {
  ValueCounts rows;
  rows.reserve(sorted.size());
  for (const Real value : sorted) {
    append(rows, {value, 1});
  }
  return rows;
}

template <class Real>
ValueCounts sort_on_host(const vx::Call& call) {
  constexpr int64_t piece = 1 << 20;
  const int64_t count = vx::element_count(call.region());
  const vx::Reader<Real> reader = call.reader<Real>();
  std::vector<ValueCounts> pieces(vx::divide_up(count, piece));
  vx::parallel_ranges(call.host(), count, piece, [&](int64_t first, int64_t last, int) {
    call.progress(static_cast<double>(first) / static_cast<double>(count));
    std::vector<Real> values(last - first);
    reader.copy(first, last - first, values.data());
    std::erase_if(values, [](Real value) { return !std::isfinite(value); });
    hwy::Sorter()(values.data(), values.size(), hwy::SortAscending());
    pieces[first / piece] = counted(values);
  });
  return joined(std::vector<std::span<const ValueCount>>(pieces.begin(), pieces.end()));
}

template <class Real>
ValueCounts sort_with_kernel(const vx::Call& call) {
  const int64_t count = vx::element_count(call.region());
  auto sorted = call.scratch<Real>(count);
  auto spare = call.scratch<Real>(count);
  for (int64_t length = 1; length == 1 || length < count; length *= 2) {
    call.launch(merge_runs_kernel, vx::line_grid(count),
                {{"Real", vx::type(vx::type_of<Real>)},
                 {"count", count},
                 {"run_length", length},
                 {"infinity", std::numeric_limits<Real>::infinity()},
                 {"source", length == 1 ? vx::input() : vx::Bound(sorted)},
                 {"target", spare}});
    std::swap(sorted, spare);
  }
  return counted(sorted.download());
}

void sort_tile(const vx::Call& call, const vx::StateWriter& state) {
  const bool narrow = call.input().type == VX_FLOAT32;
  const auto on_host = narrow ? sort_on_host<float> : sort_on_host<double>;
  const auto with_kernel = narrow ? sort_with_kernel<float> : sort_with_kernel<double>;
  state.put_array((call.native() ? on_host : with_kernel)(call));
}

void merge(const vx::Step&, vx::States states, bool, const vx::StateWriter& merged) {
  std::vector<std::span<const ValueCount>> lists;
  for (const vx_bytes& state : states) {
    lists.push_back(vx::StateReader(state).get_array<ValueCount>());
  }
  merged.put_array(joined(lists));
}

}  // namespace

vx::Operation count_small_values() {
  return from_histogram({.name = "count_small_values",
                         .summary = "The distinct values of an 8- or 16-bit image.",
                         .outputs = {table_port()},
                         .run = set_filled_bins});
}

vx::Operation count_sorted_values() {
  return {.name = "count_sorted_values",
          .summary = "The distinct values of any image, in its real type.",
          .outputs = {table_port()},
          .flags = vx::on_every_device | VX_OPERATION_READS_ROWS | VX_OPERATION_INTERNAL,
          .tiling = VX_TILING_MERGE,
          .scratch_bytes =
              [](const vx::Step& step, const vx_device_info&, const vx_region& region) {
                return 2 * vx::element_count(region) *
                       vx::type_bytes(vx::real_type(step.input().type));
              },
          .cost = vx::fixed_cost<80>,
          .partial = sort_tile,
          .merge = merge,
          .run =
              [](const vx::Call& call) {
                set_table(call, vx::StateReader(call.state()).get_array<ValueCount>());
              }};
}

}  // namespace intensity
