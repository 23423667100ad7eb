#include "compiled_networks.hpp"

#include "pick_rows.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compiled_networks.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "networks.inc"

#define KEY_AT(x, y, z) \
  hn::LoadU(tag, reinterpret_cast<const Word*>(centre + (y) * keys.row + (z) * keys.plane) + (x))
#define UNLESS_NAN(key, greatest) \
  (has_nans ? hn::IfThenElse(hn::Eq(greatest, highest), highest, key) : (key))
#define GIVE(y, z, key) \
  hn::StoreU(key, tag, reinterpret_cast<Word*>(result + (y) * results.row + (z) * results.plane));

HWY_BEFORE_NAMESPACE();
namespace filters::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class Key>
HWY_INLINE Key min(Key a, Key b) {
  return hn::Min(a, b);
}

template <class Key>
HWY_INLINE Key max(Key a, Key b) {
  return hn::Max(a, b);
}

template <size_t index, class Word, bool has_nans>
void run_network(const void* first_centre, const Pitches& of_keys, void* first_result,
                 const Pitches& of_results, int64_t count) {
  using Tag = hn::CappedTag<Word, pick_bytes / sizeof(Word)>;
  using Key = hn::Vec<Tag>;
  const Tag tag;
  const Key highest = hn::Set(tag, hwy::LimitsMax<Word>());
  const Pitches keys = of_keys;
  const Pitches results = of_results;
  for (int64_t x = 0; x < count; x += hn::Lanes(tag)) {
    const std::byte* centre = static_cast<const std::byte*>(first_centre) + x * sizeof(Word);
    std::byte* result = static_cast<std::byte*>(first_result) + x * sizeof(Word);
    if constexpr (index == 0) {
      NETWORK_0
    } else if constexpr (index == 1) {
      NETWORK_1
    } else {
      NETWORK_2
    }
  }
}

template <class Word, bool has_nans>
constexpr std::array runs = {run_network<0, Word, has_nans>, run_network<1, Word, has_nans>,
                             run_network<2, Word, has_nans>};

decltype(CompiledNetwork::run) find_run([[maybe_unused]] size_t index,
                                        [[maybe_unused]] vx_type type) {
  // Without vectors, speed is not worth the time that these take to compile.
#if HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
  if (type == VX_FLOAT32) {
    return runs<uint32_t, true>[index];
  }
  if (vx::type_bytes(type) <= 2) {
    return vx::type_bytes(type) == 1 ? runs<uint8_t, false>[index] : runs<uint16_t, false>[index];
  }
#endif
  return nullptr;
}

}  // namespace
}  // namespace filters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace filters {

HWY_EXPORT(find_run);

std::optional<CompiledNetwork> compiled_network(const Window& window, vx_type type) {
  const auto* median = std::ranges::find(compiled_medians, window.radius, &CompiledMedian::radius);
  if (median == compiled_medians.end() || !window.is_box() || window.rank != window.size / 2) {
    return std::nullopt;
  }
  const auto run = HWY_DYNAMIC_DISPATCH(find_run)(median - compiled_medians.begin(), type);
  return run != nullptr ? std::optional(CompiledNetwork{median->tile, run}) : std::nullopt;
}

}  // namespace filters
#endif
