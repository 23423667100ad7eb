#include "records.hpp"

#include <bit>

#include <boost/multiprecision/cpp_int.hpp>

namespace measurement {
namespace {

/// It holds a count times a sum of squared doubles, and never allocates.
using Long = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<4352, 4352>>;

UnsignedWide wide_at(const uint32_t* words, int64_t count) {
  UnsignedWide number = 0;
  while (count-- > 0) {
    number = number << 32 | words[count];
  }
  return number;
}

Long long_at(const uint32_t* words, int64_t count) {
  Long number;
  import_bits(number, words, words + count, 32, false);
  return number;
}

/// Its leading 64 bits times 2 to the `exponent`.
long double scaled(const Long& number, int64_t exponent) {
  if (number.is_zero()) {
    return 0;
  }
  const Long magnitude = abs(number);
  const int64_t dropped = std::max<int64_t>(msb(magnitude), 63) - 63;
  const auto leading = static_cast<long double>(static_cast<uint64_t>(magnitude >> dropped));
  return std::ldexp(leading * number.sign(), static_cast<int>(exponent + dropped));
}

void add_words(uint32_t* sum, const uint32_t* term, int64_t count) {
  uint64_t carry = 0;
  for (int64_t word = 0; word < count; ++word) {
    carry += uint64_t{sum[word]} + term[word];
    sum[word] = static_cast<uint32_t>(carry);
    carry >>= 32;
  }
}

/// No sum overflows its words, so they all add as one number. Only pixels of at most 32 bits have
/// several records, and their least and greatest values take one word.
void absorb(uint32_t* record, const uint32_t* other, const Layout& layout) {
  add_words(record + RECORD_VOXELS, other + RECORD_VOXELS, RECORD_FIRST - RECORD_VOXELS);
  for (int word = RECORD_FIRST; word < RECORD_SUMS; ++word) {
    record[word] = std::max(record[word], other[word]);
  }
  add_words(record + RECORD_SUMS, other + RECORD_SUMS, 4 * layout.sum_words);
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
  const Long sum = long_at(sums, words) - long_at(sums + words, words);
  const Long spread = long_at(sums + 2 * words, 2 * words) * moments.values - sum * sum;
  moments.sum = scaled(sum, layout.unit_exponent);
  moments.spread = scaled(spread, 2 * layout.unit_exponent) / moments.values;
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

void read_records(const vx::Call& call, const Layout& layout, std::span<uint32_t> table,
                  std::vector<Moments>& found) {
  std::vector<std::pair<uint32_t, uint32_t*>> records;
  for (size_t start = 0; start < table.size(); start += layout.record_words()) {
    if (table[start + RECORD_LABEL] != 0) {
      records.emplace_back(table[start + RECORD_LABEL], &table[start]);
    }
  }
  std::ranges::sort(records);
  std::vector<uint32_t*> whole;
  for (const auto& [label, record] : records) {
    if (!whole.empty() && whole.back()[RECORD_LABEL] == label) {
      absorb(whole.back(), record, layout);
    } else {
      whole.push_back(record);
    }
  }
  found.resize(found.size() + whole.size());
  const std::span added = std::span(found).last(whole.size());
  vx::parallel_ranges(call.host(), std::ssize(whole), 1024, [&](int64_t first, int64_t last, int) {
    for (int64_t index = first; index < last; ++index) {
      added[index] = read_record(whole[index], call.region());
      if (call.input_count() > 1) {
        read_values(whole[index], layout, added[index]);
      }
    }
  });
}

}  // namespace measurement
