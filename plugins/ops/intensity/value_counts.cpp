#include "value_counts.hpp"

#include <hwy/contrib/sort/vqsort.h>

namespace intensity {
namespace {

/// It is not below the last row's value.
void append(ValueCounts& rows, const ValueCount& row) {
  if (!rows.empty() && rows.back().value == row.value) {
    rows.back().count += row.count;
  } else {
    rows.push_back({row.value + 0.0, row.count});  // Both zeros are +0.
  }
}

template <class Real>
ValueCounts counted(std::span<const Real> sorted) {
  ValueCounts rows;
  rows.reserve(sorted.size());
  for (const Real value : sorted) {
    append(rows, {value, 1});
  }
  return rows;
}

template <class Real>
ValueCounts count_on_host(const vx::Call& call, const InputBox& box) {
  const vx::Reader<Real> reader = call.reader<Real>(box.input);
  const int64_t* held = call.input_region(box.input).extent;
  const int64_t width = box.size[VX_X];
  const int64_t rows = box.size[VX_Y] * box.size[VX_Z];
  const int64_t grain = vx::divide_up(1 << 20, width);
  std::vector<ValueCounts> pieces(vx::divide_up(rows, grain));
  vx::parallel_ranges(call.host(), rows, grain, [&](int64_t first, int64_t last, int) {
    call.progress(static_cast<double>(first) / static_cast<double>(rows));
    std::vector<Real> values((last - first) * width);
    for (int64_t row = first; row < last; ++row) {
      const int64_t start = (row / box.size[VX_Y] * held[VX_Y] + row % box.size[VX_Y]) * held[VX_X];
      reader.copy(start, width, &values[(row - first) * width]);
    }
    std::erase_if(values, [](Real value) { return !std::isfinite(value); });
    hwy::Sorter()(values.data(), values.size(), hwy::SortAscending());
    pieces[first / grain] = counted<Real>(values);
  });
  return joined(std::vector<std::span<const ValueCount>>(pieces.begin(), pieces.end()));
}

template <class Real>
ValueCounts count_as(const vx::Call& call, const InputBox& box) {
  if (call.native()) {
    return count_on_host<Real>(call, box);
  }
  const Sorted sorted = sort_finite(call, box);
  const std::vector<std::byte> bytes = sorted.values.download(0, sorted.count * sizeof(Real));
  return counted(std::span(reinterpret_cast<const Real*>(bytes.data()), sorted.count));
}

}  // namespace

ValueCounts count_values(const vx::Call& call, const InputBox& box) {
  if (std::ranges::count(box.size, 0) > 0) {
    return {};
  }
  return (call.output().type == VX_FLOAT32 ? count_as<float> : count_as<double>)(call, box);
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

}  // namespace intensity
