// A tile's labels as runs along x. The device finds them, so the host sees only about as much data
// as the objects have surface.
#pragma once

#include <functional>

#include "measurement.hpp"

namespace measurement {

struct Run {
  /// In the whole image.
  std::array<int64_t, 3> start;
  int64_t length;
  uint32_t first;
  uint32_t second;
  double sum;
};

/// Which of the call's inputs give a run's second label and its values.
struct RunSource {
  uint32_t second = 0;
  uint32_t values = 0;
};

/// In raster order. A long run may come in several parts.
void for_each_run(const vx::Call& call, const RunSource& source,
                  const std::function<void(const Run&)>& body);

/// Completes an operation that makes a table from runs.
vx::Operation over_runs(vx::Operation operation);

/// For states that are one array each: joins them.
template <class Item>
std::vector<Item> all_of(vx::States states) {
  std::vector<Item> items;
  for (const vx_bytes& state : states) {
    const auto array = vx::StateReader(state).get_array<Item>();
    items.insert(items.end(), array.begin(), array.end());
  }
  return items;
}

/// Sorts by `key`, and adds up items with the same one.
template <class Item>
std::vector<Item> added_up(std::vector<Item> items) {
  std::ranges::stable_sort(items, {}, &Item::key);
  std::vector<Item> sums;
  for (const Item& item : items) {
    if (!sums.empty() && sums.back().key == item.key) {
      sums.back().add(item);
    } else {
      sums.push_back(item);
    }
  }
  return sums;
}

template <class Item>
void merge_by_key(const vx::Step&, vx::States states, bool, const vx::StateWriter& merged) {
  merged.put_array(added_up(all_of<Item>(states)));
}

}  // namespace measurement
