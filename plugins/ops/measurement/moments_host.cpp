// Each run of one label along x is summed on its own, and then added to its label's entry.
#include <functional>
#include <unordered_map>

#include "moments.hpp"
#include "row_runs.hpp"

namespace measurement {
namespace {

constexpr int64_t piece = 4096;

/// Gives a piece of the labels as uint32, perhaps in the spare memory.
using LabelReader = std::function<const uint32_t*(int64_t first, int64_t count, uint32_t* spare)>;

LabelReader label_reader(const vx::Call& call) {
  const vx_type type = call.input().type;
  if (!vx::is_signed(type) && vx::type_bytes(type) <= 4) {
    return std::bind_front(&vx::Reader<uint32_t>::read, call.reader<uint32_t>());
  }
  return [reader = call.reader<double>()](int64_t first, int64_t count, uint32_t* labels) {
    std::array<double, piece> spare;
    const double* values = reader.read(first, count, spare.data());
    for (int64_t index = 0; index < count; ++index) {
      const double value = values[index];
      labels[index] = value >= 0 && value <= UINT32_MAX ? static_cast<uint32_t>(value) : 0;
      if (labels[index] != value) {
        throw bad_labels();
      }
    }
    return labels;
  };
}

/// The image is read as `Value`, or is absent if that is void. It is summed as `Real`, which has
/// digits and range to spare, or exactly if that is an integer.
template <class Value, class Real>
class Accumulator {
 public:
  void add_row(const uint32_t* labels, const Value* values, int64_t count,
               std::array<int64_t, 3> at) {
    // Which values will be read is too irregular for the processor to foresee.
    if constexpr (!std::is_void_v<Value>) {
      for (int64_t x = 0; x < count; x += 64 / sizeof(Value)) {
        __builtin_prefetch(values + x + 2 * count);
      }
    }
    const int64_t runs = find_runs(labels, count, starts_.data());
    for (int64_t run = 0; run < runs; ++run) {
      const int64_t start = starts_[run];
      const int64_t end = starts_[run + 1];
      const uint32_t label = labels[start];
      if (label == 0) {
        continue;
      }
      Entry& entry = entry_for(label);
      add_place(entry.moments, {at[VX_X] + start, at[VX_Y], at[VX_Z]}, end - start);
      if constexpr (!std::is_void_v<Value>) {
        add_values(entry, std::span(values + start, values + end));
      }
    }
  }

  std::vector<Moments> take() {
    std::vector<Moments> all;
    all.reserve(entries_.size());
    for (auto& [label, entry] : entries_) {
      Moments& moments = all.emplace_back(entry.moments);
      moments.label = label;
      if (std::is_floating_point_v<Real> && moments.values > 0) {
        moments.sum = entry.sum;
        moments.spread = entry.squares - static_cast<long double>(entry.distances) *
                                             entry.distances / moments.values;
      }
    }
    return all;
  }

 private:
  struct Entry {
    Moments moments;
    /// Distances from the label's first value keep the spread of large, close values.
    Real pivot = 0;
    Real sum = 0;
    Real distances = 0;
    Real squares = 0;
  };

  Entry& entry_for(uint32_t label) {
    auto& [known, entry] = recent_[label % recent_.size()];
    if (known != label) {
      entry = &entries_[label];
      known = label;
    }
    return *entry;
  }

  static void add_place(Moments& moments, const std::array<int64_t, 3>& start, int64_t length) {
    moments.voxels += length;
    moments.index_sums[VX_X] += length * (length - 1) / 2;
    for (int axis = VX_X; axis <= VX_Z; ++axis) {
      moments.index_sums[axis] += Wide{start[axis]} * length;
      moments.first[axis] = std::min(moments.first[axis], start[axis]);
      moments.last[axis] =
          std::max(moments.last[axis], start[axis] + (axis == VX_X ? length - 1 : 0));
    }
  }

  static void add_values(Entry& entry, std::span<const int64_t> values)
    requires std::is_integral_v<Real>
  {
    int64_t sum = 0;
    UnsignedWide squares = 0;
    int64_t least = values[0];
    int64_t greatest = values[0];
    for (const int64_t value : values) {
      sum += value;
      squares += static_cast<uint64_t>(value) * static_cast<uint64_t>(value);
      least = std::min(least, value);
      greatest = std::max(greatest, value);
    }
    Moments& moments = entry.moments;
    moments.values += std::ssize(values);
    moments.whole_sum += sum;
    moments.whole_squares += squares;
    moments.least = std::min(moments.least, static_cast<double>(least));
    moments.greatest = std::max(moments.greatest, static_cast<double>(greatest));
  }

  /// Gives how many values it took from the start: none of a short run, or of one with a NaN.
  static int64_t add_in_vectors(Entry& entry, std::span<const float> values) {
    const int64_t count = std::ssize(values) / summed_at_once * summed_at_once;
    if (count < 3 * summed_at_once) {
      return 0;
    }
    const RunSums sums = sum_run(values.data(), count, entry.pivot);
    if (std::isnan(sums.sum)) {
      return 0;
    }
    entry.sum += sums.sum;
    entry.distances += sums.distances;
    entry.squares += sums.squares;
    entry.moments.values += count;
    entry.moments.least = std::min<double>(entry.moments.least, sums.least);
    entry.moments.greatest = std::max<double>(entry.moments.greatest, sums.greatest);
    return count;
  }

  template <class T>
  static void add_values(Entry& entry, std::span<const T> values)
    requires std::is_floating_point_v<Real>
  {
    Moments& moments = entry.moments;
    if (moments.values == 0) {
      const auto first = std::ranges::find_if(values, [](T value) { return !std::isnan(value); });
      entry.pivot = first == values.end() ? 0 : *first;
    }
    if constexpr (std::is_same_v<T, float>) {
      values = values.subspan(add_in_vectors(entry, values));
      if (values.empty()) {
        return;
      }
    }
    // Local copies stay in registers.
    const Real pivot = entry.pivot;
    Real sum = entry.sum;
    Real distances = entry.distances;
    Real squares = entry.squares;
    T least = values[0];
    T greatest = values[0];
    int64_t count = 0;
    for (const T value : values) {
      if (!std::isnan(value)) {
        const Real distance = value - pivot;
        sum += value;
        distances += distance;
        squares += distance * distance;
        least = least < value ? least : value;
        greatest = greatest > value ? greatest : value;
        ++count;
      }
    }
    entry.sum = sum;
    entry.distances = distances;
    entry.squares = squares;
    moments.values += count;
    moments.least = std::min(moments.least, static_cast<double>(least));
    moments.greatest = std::max(moments.greatest, static_cast<double>(greatest));
  }

  std::vector<int32_t> starts_ = std::vector<int32_t>(piece + 1);
  std::unordered_map<uint32_t, Entry> entries_;
  std::array<std::pair<uint32_t, Entry*>, 512> recent_{};
};

template <class Value, class Real = Value>
std::vector<Moments> accumulate(const vx::Call& call) {
  using Stored = std::conditional_t<std::is_void_v<Value>, char, Value>;
  const vx_region& region = call.region();
  const int64_t width = region.extent[VX_X];
  const int64_t rows = region.extent[VX_Y] * region.extent[VX_Z];
  const LabelReader labels = label_reader(call);
  std::optional<vx::Reader<Stored>> image;
  if constexpr (!std::is_void_v<Value>) {
    image = call.reader<Value>(1);
  }
  // The parts do not depend on the number of threads, so neither does the rounding of sums.
  const int64_t grain = std::max(vx::divide_up(1 << 18, width), vx::divide_up(rows, 64));
  std::vector<std::vector<Moments>> parts(vx::divide_up(rows, grain));
  vx::parallel_ranges(call.host(), rows, grain, [&](int64_t first, int64_t last, int) {
    call.progress(static_cast<double>(first) / static_cast<double>(rows));
    Accumulator<Value, Real> accumulator;
    std::vector<uint32_t> spare_labels(piece);
    std::vector<Stored> spare_values(piece);
    for (int64_t row = first; row < last; ++row) {
      for (int64_t x = 0; x < width; x += piece) {
        const int64_t count = std::min(piece, width - x);
        const int64_t index = row * width + x;
        accumulator.add_row(labels(index, count, spare_labels.data()),
                            image ? image->read(index, count, spare_values.data()) : nullptr, count,
                            {region.start[VX_X] + x, region.start[VX_Y] + row % region.extent[VX_Y],
                             region.start[VX_Z] + row / region.extent[VX_Y]});
      }
    }
    parts[first / grain] = accumulator.take();
  });
  return combined({parts.begin(), parts.end()});
}

}  // namespace

std::vector<Moments> moments_on_host(const vx::Call& call) {
  if (call.input_count() == 1) {
    return accumulate<void, int>(call);
  }
  switch (call.input(1).type) {
    case VX_UINT64: return accumulate<uint64_t, long double>(call);
    case VX_INT64: return accumulate<int64_t, long double>(call);
    case VX_FLOAT32: return accumulate<float, double>(call);
    case VX_FLOAT64: return accumulate<double, long double>(call);
    default: return accumulate<int64_t>(call);
  }
}

}  // namespace measurement
