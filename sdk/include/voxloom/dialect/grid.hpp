// For backends: grids that are larger than a device takes at once.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace vx::dialect {

using Groups = std::array<uint32_t, 3>;

/// Calls `launch(first, count)` for parts of the grid that have at most `limit` groups an axis.
template <class Launch>
void split_grid(const uint32_t* groups, const Groups& limit, const Launch& launch) {
  Groups first{};
  Groups count{};
  const auto step = [&](size_t axis) {
    count[axis] = std::min(limit[axis], groups[axis] - first[axis]);
    return count[axis] > 0;
  };
  for (first[2] = 0; step(2); first[2] += count[2]) {
    for (first[1] = 0; step(1); first[1] += count[1]) {
      for (first[0] = 0; step(0); first[0] += count[0]) {
        launch(first, count);
      }
    }
  }
}

}  // namespace vx::dialect
