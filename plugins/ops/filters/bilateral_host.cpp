// It computes the weight of a step, since that is faster than a vector's look-up.
#include "bilateral_host.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bilateral_host.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace filters::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Replaces two vectors of levels by exp(-(level * range_sigmas / range_steps)^2 / 2), as the 16th
/// power of a short series that is off by less than 2e-6. One alone would wait on each product.
template <class D>
HWY_INLINE void to_likeness(D tag, hn::Vec<D>& first, hn::Vec<D>& second) {
  constexpr double sigmas_per_step = range_sigmas / range_steps;
  const auto scale = hn::Set(tag, static_cast<float>(-sigmas_per_step * sigmas_per_step / 32));
  const auto first_x = hn::Mul(hn::Mul(first, first), scale);
  const auto second_x = hn::Mul(hn::Mul(second, second), scale);
  auto first_power = hn::Set(tag, 1.0F / 120);
  auto second_power = first_power;
  for (const float coefficient : {1.0F / 24, 1.0F / 6, 1.0F / 2, 1.0F, 1.0F}) {
    first_power = hn::MulAdd(first_power, first_x, hn::Set(tag, coefficient));
    second_power = hn::MulAdd(second_power, second_x, hn::Set(tag, coefficient));
  }
  for (int squaring = 0; squaring < 4; ++squaring) {
    first_power = hn::Mul(first_power, first_power);
    second_power = hn::Mul(second_power, second_power);
  }
  first = hn::IfThenElseZero(hn::Lt(first, hn::Set(tag, range_steps)), first_power);
  second = hn::IfThenElseZero(hn::Lt(second, hn::Set(tag, range_steps)), second_power);
}

/// The step of a difference. Where a float's product lies too near the start of a step to tell, as
/// it often does for whole numbers, the exact `starts` decide.
template <class D>
HWY_INLINE hn::Vec<D> level_of(D tag, hn::Vec<D> difference, const BilateralSteps& range) {
  const auto factor = hn::Set(tag, range.per_value);
  const auto beyond = hn::Set(tag, range_steps + 0.5F);
  const auto product = hn::Mul(hn::Abs(difference), factor);
  const auto steps = hn::IfThenElse(hn::Lt(product, beyond), product, beyond);
  const auto level = hn::Floor(hn::Mul(steps, hn::Set(tag, 1 + 3e-7F)));
  if (HWY_LIKELY(hn::AllTrue(tag, hn::Le(level, hn::Mul(steps, hn::Set(tag, 1 - 3e-7F)))))) {
    return level;
  }
  const auto start =
      hn::GatherIndex(tag, range.starts.data(), hn::ConvertTo(hn::RebindToSigned<D>(), level));
  return hn::Sub(level, hn::IfThenElseZero(hn::Lt(hn::Abs(difference), start), hn::Set(tag, 1)));
}

template <class D>
void filter_vector(D tag, const float* centres, std::span<const int32_t> offsets,
                   const float* nearness, const BilateralSteps& range, float* results) {
  const auto own = hn::LoadU(tag, centres);
  const size_t middle = offsets.size() / 2;
  auto sum = hn::Sub(own, own);
  auto weights = hn::Set(tag, nearness[middle]);
  // Opposite voxels are equally near.
  for (size_t tap = 0; tap < middle; ++tap) {
    const auto before = hn::Sub(hn::LoadU(tag, centres + offsets[tap]), own);
    const auto after = hn::Sub(hn::LoadU(tag, centres - offsets[tap]), own);
    auto first = level_of(tag, before, range);
    auto second = level_of(tag, after, range);
    to_likeness(tag, first, second);
    const auto weight = hn::Set(tag, nearness[tap]);
    sum = hn::MulAdd(weight, hn::MulAdd(first, before, hn::Mul(second, after)), sum);
    weights = hn::MulAdd(weight, hn::Add(first, second), weights);
  }
  hn::StoreU(hn::Add(own, hn::Div(sum, weights)), tag, results);
}

void filter_piece(const float* centres, std::span<const int32_t> offsets, const float* nearness,
                  const BilateralSteps& range, int64_t count, float* results) {
  const hn::CappedTag<float, 16> tag;
  const auto lanes = static_cast<int64_t>(hn::Lanes(tag));
  for (int64_t x = 0; x < count; x += count < lanes ? 1 : lanes) {
    if (count < lanes) {
      filter_vector(hn::CappedTag<float, 1>(), centres + x, offsets, nearness, range, results + x);
    } else {
      const int64_t first = std::min(x, count - lanes);
      filter_vector(tag, centres + first, offsets, nearness, range, results + first);
    }
  }
}

}  // namespace
}  // namespace filters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace filters {

HWY_EXPORT(filter_piece);

void bilateral_on_host(const vx::Call& call, const Padded& padded, const BilateralTaps& taps,
                       const BilateralSteps& range) {
  constexpr int64_t piece = 1024;
  const std::vector<float> nearness(taps.weights.begin(), taps.weights.end());
  const int64_t* extent = call.region().extent;
  const int64_t rows = extent[VX_Y] * extent[VX_Z];
  const float* corner =
      reinterpret_cast<const float*>(padded.values().data()) + padded.corner_of(call.region());
  const auto writer = call.writer<float>();
  vx::parallel_for(call.host(), rows, [&](int64_t row, int) {
    call.progress(static_cast<double>(row) / static_cast<double>(rows));
    std::array<float, piece> spare;
    for (int64_t x = 0; x < extent[VX_X]; x += piece) {
      const int64_t count = std::min(piece, extent[VX_X] - x);
      const float* centres = corner + padded.offset({x, row % extent[VX_Y], row / extent[VX_Y]});
      writer.write(row * extent[VX_X] + x, count, spare.data(), [&](float* results) {
        HWY_DYNAMIC_DISPATCH(filter_piece)(centres, taps.offsets, nearness.data(), range, count,
                                           results);
      });
    }
  });
}

}  // namespace filters
#endif
