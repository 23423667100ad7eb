#include "records.hpp"

#include <bit>

#include <boost/multiprecision/cpp_int.hpp>
#include <hwy/contrib/sort/vqsort.h>

namespace measurement {
namespace {

template <unsigned bits>
using Long = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<bits, bits>>;

UnsignedWide wide_at(const uint32_t* words, int64_t count) {
  UnsignedWide number = 0;
  while (count-- > 0) {
    number = number << 32 | words[count];
  }
  return number;
}

template <class Number>
Number long_at(const uint32_t* words, int64_t count) {
  Number number;
  import_bits(number, words, words + count, 32, false);
  return number;
}

/// Its leading 64 bits times 2 to the `exponent`.
template <class Number>
long double scaled(Number number, int64_t exponent) {
  if (number.is_zero()) {
    return 0;
  }
  const int sign = number.sign();
  number.backend().sign(false);
  const int64_t dropped = std::max<int64_t>(msb(number), 63) - 63;
  number >>= dropped;
  const long double leading = sign * static_cast<long double>(static_cast<uint64_t>(number));
  const auto power = static_cast<int>(exponent + dropped);
  // The function for long doubles is several times slower.
  return std::abs(power) < 1000 ? leading * std::ldexp(1.0, power) : std::ldexp(leading, power);
}

/// A Number holds a count times a sum of squares.
template <class Number>
void read_real_sums(const uint32_t* sums, const Layout& layout, Moments& moments) {
  const int64_t words = layout.sum_words;
  auto sum = long_at<Number>(sums, words);
  sum -= long_at<Number>(sums + words, words);
  auto spread = long_at<Number>(sums + 2 * words, 2 * words);
  spread *= moments.values;
  spread -= sum * sum;
  moments.sum = scaled(sum, layout.unit_exponent);
  moments.spread = scaled(spread, 2 * layout.unit_exponent) / moments.values;
}

double value_with_order(vx_type type, uint64_t order) {
  return vx::with_type(type, [&]<class T>(T) {
    const uint64_t sign = uint64_t{1} << (8 * sizeof(T) - 1);
    if constexpr (std::is_floating_point_v<T>) {
      using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
      const auto bits = static_cast<Bits>(order);
      return static_cast<double>(
          std::bit_cast<T>(static_cast<Bits>(bits >= sign ? bits - sign : ~bits)));
    } else {
      return static_cast<double>(static_cast<T>(order - (std::is_signed_v<T> ? sign : 0)));
    }
  });
}

void read_values(const uint32_t* record, const Layout& layout, Moments& moments) {
  moments.values = vx::is_float(layout.type) ? record[RECORD_VALUES] : moments.voxels;
  if (moments.values == 0) {
    return;
  }
  moments.least = value_with_order(layout.type, ~wide_at(record + RECORD_LEAST, 2));
  moments.greatest = value_with_order(layout.type, wide_at(record + RECORD_GREATEST, 2));
  const int64_t words = layout.sum_words;
  const uint32_t* sums = record + RECORD_SUMS;
  if (sums_exactly(layout.type)) {
    moments.whole_sum = static_cast<Wide>(wide_at(sums, words) - wide_at(sums + words, words));
    moments.whole_squares = wide_at(sums + 2 * words, 2 * words);
    return;
  }
  (layout.type == VX_FLOAT64 ? read_real_sums<Long<4352>> : read_real_sums<Long<704>>)(sums, layout,
                                                                                       moments);
}

Moments read_record(const uint32_t* record, const vx_region& region) {
  Moments moments{record[RECORD_LABEL], record[RECORD_VOXELS]};
  for (int axis = VX_X; axis <= VX_Z; ++axis) {
    moments.index_sums[axis] =
        static_cast<Wide>(wide_at(record + RECORD_INDEX_SUMS + 2 * axis, 2)) +
        Wide{region.start[axis]} * moments.voxels;
    moments.first[axis] = region.start[axis] + ~record[RECORD_FIRST + axis];
    moments.last[axis] = region.start[axis] + record[RECORD_LAST + axis];
  }
  return moments;
}

}  // namespace

Layout layout_for(vx_type type) {
  return vx::with_type(type, [&]<class T>(T) {
    using Limits = std::numeric_limits<T>;
    const int unit = Limits::is_integer ? 0 : Limits::min_exponent - Limits::digits;
    const int bits = Limits::is_integer ? 8 * sizeof(T) : Limits::max_exponent - unit;
    // A tile's voxels add 31 bits. Squares take twice the words.
    return Layout{type, unit, vx::divide_up(bits + 31, 32)};
  });
}

void read_records(const vx::Call& call, const Layout& layout, std::span<const uint32_t> table,
                  std::vector<Moments>& found) {
  const int64_t count = std::ssize(table) / layout.record_words();
  // A label, and below it the place of its record.
  std::vector<uint64_t> order(count);
  for (int64_t place = 0; place < count; ++place) {
    order[place] = uint64_t{table[place * layout.record_words() + RECORD_LABEL]} << 32U | place;
  }
  hwy::Sorter()(order.data(), order.size(), hwy::SortAscending());
  found.resize(found.size() + count);
  const std::span added = std::span(found).last(count);
  vx::parallel_ranges(call.host(), count, 256, [&](int64_t first, int64_t last, int) {
    for (int64_t index = first; index < last; ++index) {
      const uint32_t* record = &table[(order[index] & UINT32_MAX) * layout.record_words()];
      added[index] = read_record(record, call.region());
      if (call.input_count() > 1) {
        read_values(record, layout, added[index]);
      }
    }
  });
}

}  // namespace measurement
