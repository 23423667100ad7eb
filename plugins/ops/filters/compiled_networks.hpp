// The rank networks of the most used medians as machine code, which keeps their values in
// registers.
#pragma once

#include "network_rows.hpp"

namespace filters {

struct CompiledMedian {
  std::array<int64_t, 3> radius;
  std::array<int64_t, 3> tile;
};

inline constexpr std::array<CompiledMedian, 3> compiled_medians = {
    {{{1, 1, 0}, {1, 8, 1}}, {{2, 2, 0}, {1, 8, 1}}, {{1, 1, 1}, {1, 2, 8}}}};

struct CompiledNetwork {
  std::array<int64_t, 3> tile;
  /// As NetworkRows::run.
  void (*run)(const void* first_centre, const Pitches& of_keys, void* first_result,
              const Pitches& of_results, int64_t count);
};

std::optional<CompiledNetwork> compiled_network(const Window& window, vx_type type);

}  // namespace filters
