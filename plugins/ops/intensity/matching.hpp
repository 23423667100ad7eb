// The table that gives one distribution of values another, and its use on a tile.
#pragma once

#include <voxloom/sdk/error.hpp>

#include "value_counts.hpp"

namespace intensity {

struct Match {
  double key;
  double value;
};

vx::Error empty_reference();

/// By ascending key, and never empty.
std::vector<Match> matches_of(std::span<const ValueCount> own, std::span<const ValueCount> wanted);

/// From the call's first input to its output.
void apply_matches(const vx::Call& call, std::span<const Match> matches);
int64_t matching_bytes(const vx::Step& step, const vx_device_info&, const vx_region& region);

}  // namespace intensity
