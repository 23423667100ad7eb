// Exact percentiles without sorting. Two percentiles lie between four values of known rank, whose
// keys are found a byte at a time from the top, with one pass over the image for each byte.
#include <bit>
#include <functional>
#include <iomanip>
#include <numeric>

#include <voxloom/sdk/table.hpp>

#include "digits.kernel.h"
#include "intensity.hpp"
#include "tally.hpp"

namespace intensity {
namespace {

constexpr int64_t digits = 256;

/// What is known of one of the four values.
struct Search {
  uint64_t prefix = 0;
  /// Among the values with that prefix.
  uint64_t rank = 0;
  /// Where the percentile lies between a pair's two values.
  double fraction = 0;
};

using Searches = std::array<Search, 4>;

Searches searches_of(const vx::Call& call) {
  Searches searches;
  if (call.input_count() > 1) {
    const vx_table& table = call.input_table(1);
    const std::vector<int64_t> rows = vx::rows_for(table, call.region());
    for (size_t index = 0; index < searches.size(); ++index) {
      const auto cell = [&](const char* name) { return vx::numbers_of(table, name)[rows[index]]; };
      searches[index] = {
          static_cast<uint64_t>(cell("high")) << 32 | static_cast<uint64_t>(cell("low")),
          static_cast<uint64_t>(cell("rank")), cell("fraction")};
    }
  }
  return searches;
}

template <class Key>
Counts count_on_host(const vx::Call& call, const Searches& searches, int shift) {
  constexpr Key top_bit = Key{1} << (8 * sizeof(Key) - 1);
  constexpr auto exponent = static_cast<Key>(sizeof(Key) == 8 ? 0x7ff0000000000000 : 0x7f800000);
  const vx_type type = call.input().type;
  const bool is_float = vx::is_float(type);
  const Key flip = vx::is_signed(type) ? top_bit : 0;
  const auto classify = [&](const Key* bits, int64_t count, auto emit) {
    std::array<uint16_t, tally_piece> bins;
    for (int64_t index = 0; index < count; ++index) {
      const Key raw = bits[index];
      const Key key =
          (is_float && raw >= top_bit ? static_cast<Key>(~raw) : static_cast<Key>(raw ^ flip)) >>
          shift;
      Key first = 4;
      for (int search = 3; search >= 0; --search) {
        first = key >> 8 == static_cast<Key>(searches[search].prefix) ? search : first;
      }
      const bool counts = first < 4 && !(is_float && (raw & exponent) == exponent);
      bins[index] = counts ? first * digits + key % digits : 4 * digits;
    }
    for (int64_t index = 0; index < count; ++index) {
      emit(index, bins[index]);
    }
  };
  return tally_on_host<Key>(call, 4 * digits, classify);
}

void count_digits(const vx::Call& call, const vx::StateWriter& state) {
  const Searches searches = searches_of(call);
  const int shift = 8 * call.number<int>("byte");
  const int width = std::countr_zero(static_cast<uint64_t>(vx::type_bytes(call.input().type)));
  constexpr std::array on_host = {count_on_host<uint8_t>, count_on_host<uint16_t>,
                                  count_on_host<uint32_t>, count_on_host<uint64_t>};
  state.put_array(call.native() ? on_host[width](call, searches, shift)
                                : tally_with_kernel(call, digits_kernel, 4 * digits,
                                                    {{"Key", vx::type(VX_UINT8 + 2 * width)},
                                                     {"shift", shift},
                                                     {"prefix0", searches[0].prefix},
                                                     {"prefix1", searches[1].prefix},
                                                     {"prefix2", searches[2].prefix},
                                                     {"prefix3", searches[3].prefix}}));
}

Searches first_searches(const vx::Step& step, uint64_t values) {
  Searches searches;
  const uint64_t last = std::max<uint64_t>(values, 1) - 1;
  for (size_t index = 0; index < searches.size(); ++index) {
    const double place = pair_of(step, "percentiles")[index / 2] / 100 * static_cast<double>(last);
    searches[index] = {0, std::min(static_cast<uint64_t>(place) + index % 2, last),
                       place - std::floor(place)};
  }
  return searches;
}

double value_of_key(uint64_t key, vx_type type) {
  const uint64_t top_bit = uint64_t{1} << (8 * vx::type_bytes(type) - 1);
  if (!vx::is_float(type)) {
    return vx::is_signed(type) ? static_cast<double>(static_cast<int64_t>(key - top_bit))
                               : static_cast<double>(key);
  }
  const uint64_t raw = key >= top_bit ? key - top_bit : ~key;
  return type == VX_FLOAT32 ? std::bit_cast<float>(static_cast<uint32_t>(raw))
                            : std::bit_cast<double>(raw);
}

/// The scalars mean something after the last byte, and are of half the values.
void choose_digits(const vx::Call& call) {
  const auto counts = vx::StateReader(call.state()).get_array<uint64_t>();
  const uint64_t values = std::reduce(counts.begin(), counts.end());
  const Searches before = call.input_count() > 1 ? searches_of(call) : first_searches(call, values);
  Searches searches = before;
  for (Search& search : searches) {
    const int64_t first =
        std::ranges::find(before, search.prefix, &Search::prefix) - before.begin();
    int64_t digit = 0;
    for (; digit < digits - 1 && counts[first * digits + digit] <= search.rank; ++digit) {
      search.rank -= counts[first * digits + digit];
    }
    search.prefix = search.prefix * digits + digit;
  }
  vx::TableBuilder table;
  table.add("high", searches, [](const Search& search) { return search.prefix >> 32; });
  table.add("low", searches, [](const Search& search) { return search.prefix & UINT32_MAX; });
  table.add("rank", searches, std::mem_fn(&Search::rank));
  table.add("fraction", searches, std::mem_fn(&Search::fraction));
  table.set(call);
  const auto half = [&](size_t first) {
    const auto value = [&](size_t index) {
      return values > 0 ? value_of_key(searches[index].prefix, call.input().type) : 0;
    };
    return std::lerp(value(first), value(first + 1), searches[first].fraction) / 2;
  };
  call.set_scalar(1, vx::scalar(half(0)));
  call.set_scalar(2, vx::scalar(rounding_rest(half(0), call.output(1).type)));
  call.set_scalar(3, vx::scalar(half(2) - half(0)));
}

/// The difference of two floats may overflow, but that of their halves cannot.
std::string rescale_steps(const vx::Step& step) {
  const auto [lower, upper] = pair_of(step, "percentiles");
  if (lower < 0 || lower >= upper || upper > 100) {
    throw vx::invalid("`percentiles` must rise within 0 to 100, as in [1, 99]", "percentiles");
  }
  std::string steps = "- {id: ends, op: image_range}\n";
  std::string locals =
      vx::is_float(step.input().type)
          ? "above = 0.5 * image - 0.5 * ends.min; span = 0.5 * ends.max - 0.5 * ends.min; "
          : "above = image - ends.min; span = ends.max - ends.min; ";
  if (lower > 0 || upper < 100) {
    steps.clear();
    std::string earlier;
    for (int64_t byte = vx::type_bytes(step.input().type) - 1; byte >= 0; --byte) {
      steps += vx::text("- {id: byte", byte, ", op: percentile_byte, in: [image", earlier,
                        "], percentiles: $percentiles, byte: ", byte, "}\n");
      earlier = vx::text(", byte", byte, ".searches");
    }
    locals = "above = 0.5 * image - byte0.low - byte0.low_rest; span = byte0.span; ";
  }
  const auto [low, high] = pair_of(step, "range");
  return vx::text(std::setprecision(17), steps, "- {id: scale, op: expr, code: \"", locals,
                  "share = where(above == 0, 0, clamp(above / span, 0, 1)); (1 - share) * ", low,
                  " + share * ", high, "\"}");
}

}  // namespace

void add_rescale(vx::Plugin& plugin) {
  const vx::Parameter percentiles = {"percentiles", VX_PARAMETER_NUMBERS,
                                     "Two percentiles of the finite values.", "[0, 100]"};
  plugin.add(
      {.name = "rescale",
       .summary = "Maps the values at two percentiles to the ends of a range, and clips.",
       .help = "The percentiles are exactly those of numpy.percentile. If they are equal, "
               "values up to them go to the range's start, and the rest to its end.",
       .parameters = {percentiles, {"range", VX_PARAMETER_NUMBERS, "What they become.", "[0, 1]"}},
       .expand = rescale_steps});
  plugin.add({.name = "percentile_byte",
              .inputs = {{"image"}, {"earlier", "", VX_VALUE_TABLE, VX_PORT_OPTIONAL}},
              .outputs = {table_port("searches"), scalar_port("low"), scalar_port("low_rest"),
                          scalar_port("span")},
              .parameters = {percentiles, {"byte", VX_PARAMETER_INTEGER}},
              .flags = vx::on_every_device | VX_OPERATION_READS_ROWS | VX_OPERATION_INTERNAL,
              .infer = infer_real,
              .tiling = VX_TILING_MERGE,
              .scratch_bytes = [](const vx::Step&, const vx_device_info&,
                                  const vx_region&) { return 4 * digits * 4; },
              .cost = vx::fixed_cost<6>,
              .partial = count_digits,
              .merge = add_counts,
              .run = choose_digits});
}

}  // namespace intensity
