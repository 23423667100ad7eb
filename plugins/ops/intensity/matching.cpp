#include "matching.hpp"

#include <functional>
#include <numeric>

#include "look_up.kernel.h"

namespace intensity {
namespace {

/// So that the part of the table on the device is no larger than the tile.
int64_t keys_at_once(const vx_region& region) {
  return std::clamp<int64_t>(vx::element_count(region), 1024, 1 << 24);
}

/// As look_up.kernel takes them. Both sides round alike, so a key's own bucket holds it.
template <class Real>
struct Buckets {
  Real last;
  Real per_value;
  std::vector<int32_t> firsts;

  explicit Buckets(const std::vector<Real>& keys)
      : last(static_cast<Real>(keys.size() - 1)),
        per_value(last / (keys.back() - keys.front())),
        firsts(keys.size() + 1) {
    // A device may flush numbers near the least to zero, and then needs a single bucket.
    if (!(per_value > 1e-20 && per_value < 1e20)) {
      last = 0;
      per_value = 1;
    }
    for (const Real key : keys) {
      ++firsts[static_cast<size_t>(std::min((key - keys.front()) * per_value, last)) + 1];
    }
    std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
  }
};

template <class Real>
void look_up(const vx::Call& call, std::span<const Match> matches) {
  const int64_t count = vx::element_count(call.region());
  for (int64_t first = 0; first < std::ssize(matches); first += keys_at_once(call.region())) {
    const int64_t length = std::min(keys_at_once(call.region()), std::ssize(matches) - first);
    std::vector<Real> keys(length);
    std::vector<Real> values(length);
    for (int64_t row = 0; row < length; ++row) {
      keys[row] = static_cast<Real>(matches[first + row].key);
      values[row] = static_cast<Real>(matches[first + row].value);
    }
    const Buckets<Real> buckets(keys);
    call.launch(look_up_kernel, vx::line_grid(count),
                {{"Real", vx::type(vx::type_of<Real>)},
                 {"count", count},
                 {"last_bucket", buckets.last},
                 {"buckets_per_value", buckets.per_value},
                 {"is_first", first == 0 ? 1 : 0},
                 {"source", vx::input()},
                 {"keys", call.upload(keys)},
                 {"firsts", call.upload(buckets.firsts)},
                 {"values", call.upload(values)},
                 {"target", vx::output()}});
  }
}

/// For whole keys. The table has an entry for each number from the first key to the last.
void look_up_on_host(const vx::Call& call, std::span<const Match> matches) {
  const auto least = static_cast<int32_t>(matches.front().key);
  const auto most = static_cast<int32_t>(matches.back().key);
  std::vector<float> table;
  for (const auto& [key, value] : matches) {
    table.resize(static_cast<size_t>(key - least), table.empty() ? 0 : table.back());
    table.push_back(static_cast<float>(value));
  }
  const auto reader = call.reader<int32_t>(0);
  const auto writer = call.writer<float>(0);
  constexpr int64_t piece = 2048;
  const auto convert = [&](int64_t first, int64_t last, int) {
    std::array<int32_t, piece> spare_keys;
    std::array<float, piece> spare_values;
    for (; first < last; first += piece) {
      const int64_t count = std::min(piece, last - first);
      const int32_t* keys = reader.read(first, count, spare_keys.data());
      writer.write(first, count, spare_values.data(), [&](float* values) {
        std::transform(keys, keys + count, values,
                       [&](int32_t key) { return table[std::clamp(key, least, most) - least]; });
      });
    }
  };
  vx::parallel_ranges(call.host(), vx::element_count(call.region()), 32 * piece, convert);
}

double total_of(std::span<const ValueCount> rows) {
  return static_cast<double>(std::transform_reduce(rows.begin(), rows.end(), uint64_t{0},
                                                   std::plus(), std::mem_fn(&ValueCount::count)));
}

}  // namespace

vx::Error empty_reference() { return vx::invalid("the reference has no finite value to match"); }

std::vector<Match> matches_of(std::span<const ValueCount> own, std::span<const ValueCount> wanted) {
  if (wanted.empty()) {
    throw empty_reference();
  }
  if (own.empty()) {
    return {{0, wanted.back().value}};
  }
  const double own_total = total_of(own);
  const double wanted_total = total_of(wanted);
  std::vector<Match> matches;
  matches.reserve(own.size());
  uint64_t own_voxels = 0;
  size_t row = 0;
  uint64_t wanted_voxels = wanted[0].count;
  // The shares of the wanted voxels below that row, and up to it.
  double low = 0;
  double high = static_cast<double>(wanted_voxels) / wanted_total;
  for (const auto& [key, count] : own) {
    own_voxels += count;
    const double share = static_cast<double>(own_voxels) / own_total;
    while (high < share) {
      wanted_voxels += wanted[++row].count;
      low = std::exchange(high, static_cast<double>(wanted_voxels) / wanted_total);
    }
    const double below = wanted[row == 0 ? 0 : row - 1].value;
    matches.push_back({key, std::lerp(below, wanted[row].value, (share - low) / (high - low))});
  }
  return matches;
}

void apply_matches(const vx::Call& call, std::span<const Match> matches) {
  if (call.output().type != VX_FLOAT32) {
    look_up<double>(call, matches);
  } else if (call.native() && !vx::is_float(call.input().type) &&
             matches.back().key - matches.front().key <
                 static_cast<double>(keys_at_once(call.region()))) {
    look_up_on_host(call, matches);
  } else {
    look_up<float>(call, matches);
  }
}

int64_t matching_bytes(const vx::Step& step, const vx_device_info&, const vx_region& region) {
  return (3 * keys_at_once(region) + 1 + vx::element_count(region)) *
         vx::type_bytes(step.output().type);
}

}  // namespace intensity
