#include <bit>

#include <boost/multiprecision/cpp_int.hpp>

#include "measure.kernel.h"
#include "moments.hpp"
#include "record.kernel"

namespace measurement {
namespace {

using Long = boost::multiprecision::cpp_int;

/// How the kernel holds the sums of a pixel type.
struct Layout {
  vx_type type;
  /// The least magnitude is 2 to this power.
  int unit_exponent;
  int64_t sum_words;

  [[nodiscard]] int64_t record_words() const { return RECORD_SUMS + 4 * sum_words; }
};

Layout layout_for(vx_type type) {
  return vx::with_type(type, [&]<class T>(T) {
    using Limits = std::numeric_limits<T>;
    const int unit = Limits::is_integer ? 0 : Limits::min_exponent - Limits::digits;
    const int bits = Limits::is_integer ? 8 * sizeof(T) : Limits::max_exponent - unit;
    // A tile's voxels add 31 bits. Squares take twice the words.
    return Layout{type, unit, vx::divide_up(bits + 31, 32)};
  });
}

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
  moments.sum = std::ldexp(sum.convert_to<long double>(), layout.unit_exponent);
  moments.spread =
      std::ldexp(spread.convert_to<long double>(), 2 * layout.unit_exponent) / moments.values;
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

Layout layout_for(const vx::Step& step) {
  return layout_for(step.input_count() > 1 ? step.input(1).type : vx_type{VX_UINT8});
}

/// The table takes at most a word for each voxel, which also keeps its indices within 31 bits.
int64_t most_slots(const Layout& layout, const vx_region& region) {
  const int64_t words = std::max<int64_t>(vx::element_count(region), 4096);
  return static_cast<int64_t>(std::bit_floor<uint64_t>(words / layout.record_words()));
}

/// The labels whose hashes lie in a range. No two labels have one hash.
struct Share {
  int64_t first_hash = 0;
  int64_t hashes = int64_t{1} << 32;
};

/// Empty if the table has too few slots.
std::vector<uint32_t> fill_table(const vx::Call& call, const Layout& layout, int64_t slots,
                                 const Share& share) {
  const int64_t* extent = call.region().extent;
  const bool has_image = call.input_count() > 1;
  // Long walks make fewer threads meet at a large object's record, but there must be enough
  // threads, and none may run for long where each voxel has another label.
  const int64_t voxels = vx::element_count(call.region());
  const int64_t longest = (call.device().flags & VX_DEVICE_GPU) != 0 ? 128 : 16;
  const int64_t walk = std::clamp<int64_t>(voxels >> 20, 8, longest);
  const auto records = call.scratch<uint32_t>(slots * layout.record_words());
  const auto faults = call.scratch<uint32_t>(1);
  records.fill(0);
  faults.fill(0);
  for (int low_words = 0; low_words <= (vx::type_bytes(layout.type) == 8 ? 1 : 0); ++low_words) {
    call.launch(measure_kernel,
                vx::line_grid(vx::divide_up(extent[VX_X], 4) * vx::divide_up(extent[VX_Y], walk) *
                              extent[VX_Z]),
                {{"Label", vx::type(call.input().type)},
                 {"Pixel", vx::type(layout.type)},
                 {"HAS_IMAGE", has_image ? 1 : 0},
                 {"SUM_WORDS", layout.sum_words},
                 {"RECORD_WORDS", layout.record_words()},
                 {"width", extent[VX_X]},
                 {"height", extent[VX_Y]},
                 {"depth", extent[VX_Z]},
                 {"walk", walk},
                 {"slots", slots},
                 {"low_words", low_words},
                 {"first_hash", share.first_hash},
                 {"last_hash", share.first_hash + share.hashes - 1},
                 {"labels", vx::input(0)},
                 {"image", vx::input(has_image ? 1 : 0)},
                 {"records", records},
                 {"faults", faults}});
  }
  const uint32_t fault = faults.download()[0];
  if ((fault & LABEL_IS_BAD) != 0) {
    throw bad_labels();
  }
  return fault == TABLE_IS_FULL ? std::vector<uint32_t>() : records.download();
}

void read_table(const vx::Call& call, const Layout& layout, const std::vector<uint32_t>& table,
                std::vector<Moments>& found) {
  for (size_t start = 0; start < table.size(); start += layout.record_words()) {
    if (table[start + RECORD_LABEL] != 0) {
      found.push_back(read_record(&table[start], call.region()));
      if (call.input_count() > 1) {
        read_values(&table[start], layout, found.back());
      }
    }
  }
}

}  // namespace

int64_t table_bytes(const vx::Step& step, const vx_device_info& device, const vx_region& region) {
  const Layout layout = layout_for(step);
  return (device.flags & VX_DEVICE_NATIVE) != 0
             ? 0
             : most_slots(layout, region) * layout.record_words() * 4;
}

std::vector<Moments> moments_with_kernel(const vx::Call& call) {
  const Layout layout = layout_for(call);
  const int64_t most = most_slots(layout, call.region());
  int64_t slots = std::min(std::max<int64_t>(most / 128, 256), most);
  std::vector<Moments> found;
  // The table grows up to its limit. Past that, it takes the labels a share at a time.
  for (Share share; share.first_hash <= UINT32_MAX;) {
    call.progress(std::ldexp(static_cast<double>(share.first_hash), -32));
    const std::vector<uint32_t> table = fill_table(call, layout, slots, share);
    if (!table.empty()) {
      read_table(call, layout, table, found);
      share.first_hash += share.hashes;
    } else if (slots < most) {
      slots = std::min(4 * slots, most);
    } else {
      share.hashes /= 2;
    }
  }
  return found;
}

}  // namespace measurement
