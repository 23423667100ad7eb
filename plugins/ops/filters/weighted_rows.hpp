// The inner loop of separable filters on the CPU.
#pragma once

#include <cstdint>
#include <span>

namespace filters {

/// How many results at once make the best use of each load.
inline constexpr int64_t rows_at_once = 4;

/// results[j][x] = the sum over k of weights[k] * rows[j + k][x], for x below `count`. No result
/// overlaps a row.
void weighted_rows(const float* const* rows, std::span<const float> weights,
                   std::span<float* const> results, int64_t count);
void weighted_rows(const double* const* rows, std::span<const double> weights,
                   std::span<double* const> results, int64_t count);

}  // namespace filters
