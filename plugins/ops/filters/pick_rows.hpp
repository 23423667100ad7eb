// The inner loop of window filters on the CPU.
#pragma once

#include <cstdint>
#include <span>

namespace filters {

/// Rows can be read and written up to a multiple of this many bytes.
inline constexpr int64_t pick_bytes = 256;

struct Pick {
  /// Of a window's keys, from its centre. A key can count them all.
  std::span<const int64_t> offsets;
  int combine;
  int64_t rank;
  /// Whether the highest key, wherever it is in a window, is that window's result.
  bool highest_wins;
};

/// Keys are unsigned integers of `key_bytes`.
void pick_row(int64_t key_bytes, const void* centres, const Pick& pick, void* results,
              int64_t count);

}  // namespace filters
