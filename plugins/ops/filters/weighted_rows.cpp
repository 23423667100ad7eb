#include "weighted_rows.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "weighted_rows.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace filters::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Sums that leave registers for the operands.
constexpr int sums_in_registers = HWY_TARGET <= HWY_AVX3 || HWY_ARCH_ARM ? 16 : 8;

/// Computes `height` results, `width` vectors wide, from `x` on. A row is loaded once for all the
/// results whose window holds it, and never multiplied for the others, which a NaN would spoil.
template <int height, int width, class D, class T>
HWY_INLINE void block(D d, const T* const* rows, std::span<const T> weights, T* const* results,
                      int64_t x) {
  const auto lanes = static_cast<int64_t>(hn::MaxLanes(d));
  const int64_t taps = std::ssize(weights);
  hn::Vec<D> sums[height][width];
  for (auto& row : sums) {
    for (auto& sum : row) {
      sum = hn::Zero(d);
    }
  }
  const auto add = [&](int64_t row, int first, int last) HWY_ATTR __attribute__((always_inline)) {
    hn::Vec<D> values[width];
    for (int column = 0; column < width; ++column) {
      values[column] = hn::LoadU(d, rows[row] + x + column * lanes);
    }
    if constexpr (height > 1) {
      // The processor follows only a few rows by itself.
      for (int64_t ahead = 0; ahead < width * lanes; ahead += 64 / sizeof(T)) {
        __builtin_prefetch(rows[row] + x + width * lanes + ahead);
      }
    }
    for (int result = first; result <= last; ++result) {
      const auto weight = hn::Set(d, weights[row - result]);
      for (int column = 0; column < width; ++column) {
        sums[result][column] = hn::MulAdd(weight, values[column], sums[result][column]);
      }
    }
  };
#pragma GCC unroll 4
  for (int row = 0; row < height - 1; ++row) {
    add(row, 0, row);
  }
  for (int64_t row = height - 1; row < taps; ++row) {
    add(row, 0, height - 1);
  }
#pragma GCC unroll 4
  for (int past = 0; past < height - 1; ++past) {
    add(taps + past, past + 1, height - 1);
  }
  for (int result = 0; result < height; ++result) {
    for (int column = 0; column < width; ++column) {
      hn::StoreU(sums[result][column], d, results[result] + x + column * lanes);
    }
  }
}

template <int height, int width, class D, class T>
void sweep(D d, const T* const* rows, std::span<const T> weights, T* const* results, int64_t first,
           int64_t count) {
  const auto lanes = static_cast<int64_t>(hn::MaxLanes(d));
  int64_t x = first;
  for (; x + width * lanes <= count; x += width * lanes) {
    block<height, width>(d, rows, weights, results, x);
  }
  if constexpr (width > 1) {
    sweep<height, width / 2>(d, rows, weights, results, x, count);
  } else if (x < count) {
    block<height, 1>(d, rows, weights, results, count - lanes);  // It overlaps the one before.
  }
}

template <class T>
void all_rows(const T* const* rows, std::span<const T> weights, std::span<T* const> results,
              int64_t count) {
  const hn::CappedTag<T, 16> d;
  if (count < static_cast<int64_t>(hn::MaxLanes(d))) {
    for (size_t row = 0; row < results.size(); ++row) {
      sweep<1, 1>(hn::CappedTag<T, 1>(), rows + row, weights, &results[row], 0, count);
    }
    return;
  }
  size_t row = 0;
  for (; row + rows_at_once <= results.size() && weights.size() >= rows_at_once - 1;
       row += rows_at_once) {
    sweep<rows_at_once, sums_in_registers / rows_at_once>(d, rows + row, weights, &results[row], 0,
                                                          count);
  }
  for (; row < results.size(); ++row) {
    sweep<1, 8>(d, rows + row, weights, &results[row], 0, count);
  }
}

void float_rows(const float* const* rows, std::span<const float> weights,
                std::span<float* const> results, int64_t count) {
  all_rows(rows, weights, results, count);
}

void double_rows(const double* const* rows, std::span<const double> weights,
                 std::span<double* const> results, int64_t count) {
  all_rows(rows, weights, results, count);
}

}  // namespace
}  // namespace filters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace filters {

HWY_EXPORT(float_rows);
HWY_EXPORT(double_rows);

void weighted_rows(const float* const* rows, std::span<const float> weights,
                   std::span<float* const> results, int64_t count) {
  HWY_DYNAMIC_DISPATCH(float_rows)(rows, weights, results, count);
}

void weighted_rows(const double* const* rows, std::span<const double> weights,
                   std::span<double* const> results, int64_t count) {
  HWY_DYNAMIC_DISPATCH(double_rows)(rows, weights, results, count);
}

}  // namespace filters
#endif
