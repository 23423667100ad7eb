#include "extreme_rows.hpp"

#include <voxloom/sdk/types.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "extreme_rows.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace filters::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <bool greatest, class D, class T>
HWY_INLINE void combine(D d, const T* a, const T* b, T* result) {
  const auto first = hn::LoadU(d, a);
  const auto second = hn::LoadU(d, b);
  if constexpr (std::is_floating_point_v<T>) {
    const auto wins = greatest ? hn::Gt(first, second) : hn::Lt(first, second);
    hn::StoreU(hn::IfThenElse(hn::Or(wins, hn::IsNaN(first)), first, second), d, result);
  } else {
    hn::StoreU(greatest ? hn::Max(first, second) : hn::Min(first, second), d, result);
  }
}

template <class T, bool greatest>
void rows(const void* first, const void* second, void* target, int64_t count) {
  const auto* a = static_cast<const T*>(first);
  const auto* b = static_cast<const T*>(second);
  auto* result = static_cast<T*>(target);
  const hn::ScalableTag<T> d;
  const auto lanes = static_cast<int64_t>(hn::Lanes(d));
  if (count < lanes) {
    for (int64_t x = 0; x < count; ++x) {
      combine<greatest>(hn::CappedTag<T, 1>(), a + x, b + x, result + x);
    }
    return;
  }
  for (int64_t x = 0; x < count - lanes; x += lanes) {
    combine<greatest>(d, a + x, b + x, result + x);
  }
  combine<greatest>(d, a + count - lanes, b + count - lanes, result + count - lanes);
}

ExtremeRows find_rows(vx_type type, bool greatest) {
  return vx::with_type(
      type, [&]<class T>(T) -> ExtremeRows { return greatest ? rows<T, true> : rows<T, false>; });
}

}  // namespace
}  // namespace filters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace filters {

HWY_EXPORT(find_rows);

ExtremeRows extreme_rows(vx_type type, bool greatest) {
  return HWY_DYNAMIC_DISPATCH(find_rows)(type, greatest);
}

}  // namespace filters
#endif
