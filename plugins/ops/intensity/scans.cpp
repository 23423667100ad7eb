#include "scans.hpp"

#include <algorithm>

#include <voxloom/sdk/types.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scans.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace intensity::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
void widen(const T* pixels, int64_t count, T* range) {
  T low = range[0];
  T high = range[1];
  int64_t index = 0;
  if constexpr (std::is_floating_point_v<T>) {
    const hn::ScalableTag<T> d;
    const auto lanes = static_cast<int64_t>(hn::Lanes(d));
    auto lows = hn::Set(d, low);
    auto highs = hn::Set(d, high);
    for (; index + lanes <= count; index += lanes) {
      const auto values = hn::LoadU(d, pixels + index);
      const auto finite = hn::IsFinite(values);
      lows = hn::IfThenElse(finite, hn::Min(lows, values), lows);
      highs = hn::IfThenElse(finite, hn::Max(highs, values), highs);
    }
    low = hn::GetLane(hn::MinOfLanes(d, lows));
    high = hn::GetLane(hn::MaxOfLanes(d, highs));
  }
  for (; index < count; ++index) {
    if (!std::is_floating_point_v<T> || std::isfinite(pixels[index])) {
      low = pixels[index] < low ? pixels[index] : low;
      high = pixels[index] > high ? pixels[index] : high;
    }
  }
  range[0] = low;
  range[1] = high;
}

template <class T>
void guess(const T* HWY_RESTRICT pixels, int64_t count, BinGuess bin, uint16_t* HWY_RESTRICT bins) {
  for (int64_t index = 0; index < count; ++index) {
    const float place = (static_cast<float>(pixels[index]) - bin.origin) * bin.scale;
    const float whole = std::floor(place);
    const bool certain = (place - whole > bin.margin) & (place - whole < 1 - bin.margin) &
                         (place > 0) & (place < 256);
    bins[index] =
        static_cast<uint16_t>(static_cast<int32_t>(certain ? whole : float{uncertain_bin}));
  }
}

void widen_any(vx_type type, const void* pixels, int64_t count, void* range) {
  vx::with_type(type, [&]<class T>(T) {
    widen(static_cast<const T*>(pixels), count, static_cast<T*>(range));
  });
}

void guess_any(vx_type type, const void* pixels, int64_t count, const BinGuess& bin,
               uint16_t* bins) {
  vx::with_type(type, [&]<class T>(T) { guess(static_cast<const T*>(pixels), count, bin, bins); });
}

}  // namespace
}  // namespace intensity::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace intensity {

HWY_EXPORT(widen_any);
HWY_EXPORT(guess_any);

void widen_range(vx_type type, const void* pixels, int64_t count, void* range) {
  HWY_DYNAMIC_DISPATCH(widen_any)(type, pixels, count, range);
}

void guess_bins(vx_type type, const void* pixels, int64_t count, const BinGuess& guess,
                uint16_t* bins) {
  HWY_DYNAMIC_DISPATCH(guess_any)(type, pixels, count, guess, bins);
}

}  // namespace intensity
#endif
