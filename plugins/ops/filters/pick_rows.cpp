// Each lane finds the key of a rank in its window a bit at a time, from the top, by counting those
// below a guess. That takes no branch and no sorting, for any shape.
#include "pick_rows.hpp"

#include <bit>

#include "combine.kernel"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pick_rows.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace filters::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr size_t width = 4;

template <class Key>
struct Picker {
  using D = hn::CappedTag<Key, pick_bytes / width / sizeof(Key)>;
  using Vector = hn::Vec<D>;
  static constexpr size_t lanes = hn::MaxLanes(D());

  static HWY_INLINE void extremes(const Key* centres, const Pick& pick, Vector* least,
                                  Vector* greatest) {
    for (size_t part = 0; part < width; ++part) {
      least[part] = greatest[part] = hn::LoadU(D(), centres + part * lanes);
    }
    for (const int64_t offset : pick.offsets) {
      for (size_t part = 0; part < width; ++part) {
        const Vector keys = hn::LoadU(D(), centres + offset + part * lanes);
        least[part] = hn::Min(least[part], keys);
        greatest[part] = hn::Max(greatest[part], keys);
      }
    }
  }

  /// How many low bits differ within any of the windows.
  static HWY_INLINE int varying_bits(const Vector* least, const Vector* greatest) {
    Vector differences = hn::Zero(D());
    for (size_t part = 0; part < width; ++part) {
      differences = hn::Or(differences, hn::Xor(least[part], greatest[part]));
    }
    Key each[lanes];
    hn::StoreU(differences, D(), each);
    Key all = 0;
    for (const Key difference : each) {
      all |= difference;
    }
    return std::bit_width(all);
  }

  /// `found` starts as the least keys.
  static HWY_INLINE void ranked(const Key* centres, const Pick& pick, int bits, Vector* found) {
    const Vector one = hn::Set(D(), 1);
    const Vector most_below = hn::Set(D(), static_cast<Key>(pick.rank));
    for (int bit = 0; bit < bits; ++bit) {
      for (size_t part = 0; part < width; ++part) {
        found[part] = hn::AndNot(hn::Set(D(), Key{1} << bit), found[part]);
      }
    }
    for (int bit = bits - 1; bit >= 0; --bit) {
      Vector guess[width];
      Vector below[width];
      for (size_t part = 0; part < width; ++part) {
        guess[part] = hn::Or(found[part], hn::Set(D(), Key{1} << bit));
        below[part] = hn::Zero(D());
      }
      for (const int64_t offset : pick.offsets) {
        for (size_t part = 0; part < width; ++part) {
          const auto is_below =
              hn::Lt(hn::LoadU(D(), centres + offset + part * lanes), guess[part]);
          below[part] = hn::IfThenElse(is_below, hn::Add(below[part], one), below[part]);
        }
      }
      for (size_t part = 0; part < width; ++part) {
        found[part] = hn::IfThenElse(hn::Gt(below[part], most_below), found[part], guess[part]);
      }
    }
  }

  static void row(const void* first_centre, const Pick& pick, void* first_result, int64_t count) {
    const Vector highest = hn::Set(D(), hwy::LimitsMax<Key>());
    for (int64_t x = 0; x < count; x += width * lanes) {
      const Key* centres = static_cast<const Key*>(first_centre) + x;
      Vector found[width];
      Vector greatest[width];
      extremes(centres, pick, found, greatest);
      if (pick.combine == COMBINE_RANK) {
        ranked(centres, pick, varying_bits(found, greatest), found);
      }
      for (size_t part = 0; part < width; ++part) {
        if (pick.combine == COMBINE_GREATEST) {
          found[part] = greatest[part];
        } else if (pick.highest_wins) {
          found[part] = hn::IfThenElse(hn::Eq(greatest[part], highest), highest, found[part]);
        }
        hn::StoreU(found[part], D(), static_cast<Key*>(first_result) + x + part * lanes);
      }
    }
  }
};

void pick_any(int64_t key_bytes, const void* centres, const Pick& pick, void* results,
              int64_t count) {
  switch (key_bytes) {
    case 1: return Picker<uint8_t>::row(centres, pick, results, count);
    case 2: return Picker<uint16_t>::row(centres, pick, results, count);
    case 4: return Picker<uint32_t>::row(centres, pick, results, count);
    default: return Picker<uint64_t>::row(centres, pick, results, count);
  }
}

}  // namespace
}  // namespace filters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace filters {

HWY_EXPORT(pick_any);

void pick_row(int64_t key_bytes, const void* centres, const Pick& pick, void* results,
              int64_t count) {
  HWY_DYNAMIC_DISPATCH(pick_any)(key_bytes, centres, pick, results, count);
}

}  // namespace filters
#endif
