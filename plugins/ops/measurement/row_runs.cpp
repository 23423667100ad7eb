#include "row_runs.hpp"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "row_runs.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace measurement::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

int64_t list_runs(const uint32_t* labels, int64_t count, int32_t* starts) {
  const hn::CappedTag<uint32_t, 8> tag;
  int64_t runs = 1;
  starts[0] = 0;
  for (int64_t first = 1; first < count; first += 64) {
    uint64_t changes = 0;
    const int64_t length = count - first < 64 ? count - first : 64;
    int64_t x = 0;
    for (const int64_t lanes = hn::Lanes(tag); x + lanes <= length; x += lanes) {
      const uint32_t* own = labels + first + x;
      uint8_t bits[8];
      hn::StoreMaskBits(tag, hn::Ne(hn::LoadU(tag, own), hn::LoadU(tag, own - 1)), bits);
      changes |= uint64_t{bits[0]} << x;
    }
    for (; x < length; ++x) {
      changes |= static_cast<uint64_t>(labels[first + x] != labels[first + x - 1]) << x;
    }
    for (; changes != 0; changes &= changes - 1) {
      starts[runs++] = static_cast<int32_t>(first + std::countr_zero(changes));
    }
  }
  starts[runs] = static_cast<int32_t>(count);
  return runs;
}

RunSums add_up_run(const float* values, int64_t count, double pivot) {
  const hn::CappedTag<double, summed_at_once / 2> wide;
  const hn::Rebind<float, decltype(wide)> narrow;
  const size_t lanes = hn::Lanes(wide);
  const auto centre = hn::Set(wide, pivot);
  auto sum = hn::Zero(wide);
  auto distances = sum;
  auto squares = sum;
  auto least = hn::LoadU(narrow, values);
  auto greatest = least;
  for (int64_t x = 0; x < count; x += 2 * lanes) {
    const auto left = hn::LoadU(narrow, values + x);
    const auto right = hn::LoadU(narrow, values + x + lanes);
    const auto first = hn::Sub(hn::PromoteTo(wide, left), centre);
    const auto second = hn::Sub(hn::PromoteTo(wide, right), centre);
    sum = hn::Add(sum, hn::Add(hn::PromoteTo(wide, left), hn::PromoteTo(wide, right)));
    distances = hn::Add(distances, hn::Add(first, second));
    squares = hn::Add(squares, hn::Add(hn::Mul(first, first), hn::Mul(second, second)));
    least = hn::Min(least, hn::Min(left, right));
    greatest = hn::Max(greatest, hn::Max(left, right));
  }
  return {hn::GetLane(hn::SumOfLanes(wide, sum)), hn::GetLane(hn::SumOfLanes(wide, distances)),
          hn::GetLane(hn::SumOfLanes(wide, squares)), hn::GetLane(hn::MinOfLanes(narrow, least)),
          hn::GetLane(hn::MaxOfLanes(narrow, greatest))};
}

}  // namespace
}  // namespace measurement::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace measurement {

HWY_EXPORT(list_runs);
HWY_EXPORT(add_up_run);

RunSums sum_run(const float* values, int64_t count, double pivot) {
  return HWY_DYNAMIC_DISPATCH(add_up_run)(values, count, pivot);
}

int64_t find_runs(const uint32_t* labels, int64_t count, int32_t* starts) {
  return HWY_DYNAMIC_DISPATCH(list_runs)(labels, count, starts);
}

}  // namespace measurement
#endif
