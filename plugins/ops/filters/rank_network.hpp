// A fixed sequence of minima and maxima that finds the value of a rank in each of a few
// neighbouring windows, and sorts only once what they have in common: A. Adams, "Fast median
// filters using separable sorting networks", 2021.
#pragma once

#include "window.hpp"

namespace filters {

struct RankNetwork {
  enum class Kind : uint8_t {
    load,
    lesser,
    greater,
    /// The second operand if that is the highest key, which stands for NaN, or else the first.
    unless_nan,
    store
  };

  struct Node {
    Kind kind;
    /// Earlier nodes. A store has one, twice, and a load has none.
    int32_t first = 0;
    int32_t second = 0;
    /// Of a load or a store, from the first window's centre.
    std::array<int32_t, 3> offset{};
  };

  /// How many windows it serves along x, y and z. Along x that is always one.
  std::array<int64_t, 3> tile;
  std::vector<Node> nodes;
};

/// Serves at most `height` times `depth` windows, and one along an axis where they share nothing.
RankNetwork rank_network(const Window& window, int64_t height, int64_t depth, bool has_nans);

/// Defines a macro of the network's statements, for C++ and the dialect alike. They use the type
/// `Key`, `min`, `max`, `KEY_AT(x, y, z)`, `UNLESS_NAN(key, greatest)` and `GIVE(y, z, key)`.
std::string macro_of(std::string_view name, const RankNetwork& network);

}  // namespace filters
