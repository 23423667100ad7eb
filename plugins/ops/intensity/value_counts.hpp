// An image's distinct finite values in ascending order, and how often each occurs.
#pragma once

#include "sort.hpp"

namespace intensity {

struct ValueCount {
  double value;
  uint64_t count;
};

using ValueCounts = std::vector<ValueCount>;

/// The values are first cast to the type of the call's output, which is a float.
ValueCounts count_values(const vx::Call& call, const InputBox& box);
ValueCounts joined(std::span<const std::span<const ValueCount>> lists);

}  // namespace intensity
