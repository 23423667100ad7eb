// Runs of one label along a row, on the CPU: where they lie, and the sums of long ones.
#pragma once

#include <cstdint>

namespace measurement {

/// Lists the start of each run of one label, and then `count`. Gives the number of runs.
int64_t find_runs(const uint32_t* labels, int64_t count, int32_t* starts);

struct RunSums {
  double sum;
  /// Of distances from a pivot, and of their squares.
  double distances;
  double squares;
  float least;
  float greatest;
};

inline constexpr int64_t summed_at_once = 8;

/// `count` is a multiple of `summed_at_once`. If a value is NaN, so is the sum.
RunSums sum_run(const float* values, int64_t count, double pivot);

}  // namespace measurement
