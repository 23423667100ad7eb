// The ways to pick a value of each window in a block on the CPU, and the choice among them.
#include "compiled_networks.hpp"
#include "extreme_rows.hpp"
#include "key_block.hpp"
#include "sliding_rank.hpp"

namespace filters {
namespace {

bool goes_by_network(const Window& window) {
  return window.combine == COMBINE_RANK && window.size <= (window.is_box() ? 1000 : 400);
}

/// Whether a histogram that slides beats vectors that count the whole window for each bit.
bool slides(const Window& window, vx_type type) {
  const int64_t least_mean_row = vx::type_bytes(type) <= 2 ? 18 : 12;
  return window.combine == COMBINE_RANK && window.size >= least_mean_row * std::ssize(window.rows);
}

template <class Key>
void pick_by_voxels(const KeyBlock<Key>& block) {
  const Window& window = block.window();
  std::vector<int64_t> offsets;
  for (const WindowRow& row : window.rows) {
    for (int64_t x = -row.reach; x <= row.reach; ++x) {
      offsets.push_back(block.offset(row.y, row.z) + x);
    }
  }
  const Pick request{offsets, window.combine, window.rank,
                     block.has_nans() && window.combine == COMBINE_RANK};
  block.pick_each_row([&](const Key* centres, Key* results, int64_t count) {
    pick_row(sizeof(Key), centres, request, results, count);
  });
}

/// Takes one voxel of each row, longest row first, and widens the result so far whenever the rows
/// get shorter.
template <class Key>
void pick_by_runs(const KeyBlock<Key>& block) {
  const Window& window = block.window();
  const ExtremeRows extreme = extreme_rows(vx::type_of<Key>, window.combine == COMBINE_GREATEST);
  std::vector<Key> so_far(block.room());
  std::vector<Key> spare(block.room());
  block.pick_each_row([&](const Key* centres, Key* results, int64_t count) {
    int64_t reach = window.radius[VX_X];
    const auto widen = [&](int64_t shorter) {
      const int64_t span = 2 * (reach - shorter) + 1;
      for (int64_t covered = 1; covered < span;) {
        const int64_t leap = std::min(covered, span - covered);
        covered += leap;
        extreme(so_far.data(), so_far.data() + leap, spare.data(), count + 2 * reach + 1 - covered);
        so_far.swap(spare);
      }
      reach = shorter;
    };
    std::copy_n(centres - reach, count + 2 * reach, so_far.begin());
    for (const WindowRow& row : window.rows) {
      widen(row.reach);
      extreme(so_far.data(), centres + block.offset(row.y, row.z) - reach, so_far.data(),
              count + 2 * reach);
    }
    widen(0);
    std::copy_n(so_far.begin(), count, results);
  });
}

/// Replaces each key with its index among the block's distinct keys, and returns those.
template <class Key>
std::vector<Key> number_keys(const KeyBlock<Key>& block) {
  std::vector<std::pair<Key, Key*>> places;
  block.for_each_padded_row([&](std::span<Key> keys) {
    for (Key& key : keys) {
      places.emplace_back(key, &key);
    }
  });
  std::ranges::sort(places, {}, &std::pair<Key, Key*>::first);
  std::vector<Key> distinct;
  for (const auto& [key, place] : places) {
    if (distinct.empty() || distinct.back() != key) {
      distinct.push_back(key);
    }
    *place = static_cast<Key>(distinct.size() - 1);
  }
  return distinct;
}

template <class Key>
void pick_by_sliding(const KeyBlock<Key>& block) {
  std::vector<Key> distinct;
  int64_t levels = int64_t{1} << 16;
  if constexpr (sizeof(Key) > 2) {
    distinct = number_keys(block);
    levels = std::ssize(distinct);
  }
  const bool holds_nan =
      block.has_nans() && !distinct.empty() && distinct.back() == std::numeric_limits<Key>::max();
  std::vector<SlidingRank::Run> runs;
  runs.reserve(block.window().rows.size());
  for (const WindowRow& row : block.window().rows) {
    const int64_t centre = block.offset(row.y, row.z);
    runs.push_back({centre - row.reach, centre + row.reach});
  }
  SlidingRank histogram(std::move(runs), block.window().rank, levels);
  block.pick_each_row([&](const Key* centres, Key* results, int64_t count) {
    histogram.slide(centres, count, holds_nan ? levels - 1 : -1, [&](int64_t x, int64_t level) {
      results[x] = distinct.empty() ? static_cast<Key>(level) : distinct[level];
    });
  });
}

/// Calls `pick(block, worker)` for loaded blocks that cover the call's region.
template <class Key, class PickBlock>
void for_each_key_block(const vx::Call& call, const Window& window, vx_type type,
                        const std::array<int64_t, 3>& multiple, const PickBlock& pick) {
  const int64_t depth = window.radius[VX_Z] > 0 ? 16 : 1;
  // A tall block loads, and perhaps sorts, its halo for more results.
  std::array<int64_t, 3> size = {
      (depth > 1 ? 512 : 2048) / int64_t{sizeof(Key)},
      std::clamp<int64_t>(2 * window.radius[VX_Y], depth > 1 ? 16 : 32, depth > 1 ? 32 : 256),
      depth};
  for (int axis = VX_X; axis <= VX_Z; ++axis) {
    size[axis] = vx::round_up(std::min(size[axis], call.region().extent[axis]), multiple[axis]);
  }
  const auto reader = call.reader<Key>(0, type);
  const auto writer = call.writer<Key>(0, type);
  std::vector<std::optional<KeyBlock<Key>>> blocks(vx::thread_count(call.host()));
  vx::for_each_block(call, size, {1, 4, 4}, [&](const vx::Block& place, int worker) {
    std::optional<KeyBlock<Key>>& kept = blocks[worker];
    KeyBlock<Key>& block =
        kept ? *kept : kept.emplace(call, reader, writer, window, type, size, multiple);
    block.load(place);
    pick(block, worker);
  });
}

/// One thread's way through blocks, a tile of the network at a time.
template <class Key>
class NetworkPicker {
 public:
  /// Without `compiled` it takes the network's nodes.
  NetworkPicker(const RankNetwork& network, const std::optional<CompiledNetwork>& compiled,
                const KeyBlock<Key>& block)
      : compiled_(compiled),
        height_(network.tile[VX_Y]),
        depth_(network.tile[VX_Z]),
        results_(height_ * depth_ + 1, block.room()),
        of_keys_(pitches(block.offset(1, 0), block.offset(0, 1))),
        of_results_(pitches(results_[1] - results_[0], results_[height_] - results_[0])),
        program_(network, sizeof(Key), of_keys_, of_results_),
        slots_(1, program_.slot_bytes()) {}

  void pick(const KeyBlock<Key>& block) const {
    for (int64_t z = 0; z < block.length(VX_Z); z += depth_) {
      for (int64_t y = 0; y < block.length(VX_Y); y += height_) {
        if (compiled_) {
          compiled_->run(block.row(y, z), of_keys_, results_[0], of_results_, block.length(VX_X));
        } else {
          program_.run(block.row(y, z), slots_[0], results_[0], block.length(VX_X));
        }
        for (int64_t dz = 0; dz < std::min(depth_, block.length(VX_Z) - z); ++dz) {
          for (int64_t dy = 0; dy < std::min(height_, block.length(VX_Y) - y); ++dy) {
            block.store(y + dy, z + dz, results_[dz * height_ + dy]);
          }
        }
      }
    }
  }

 private:
  static Pitches pitches(int64_t row, int64_t plane) {
    return {row * int64_t{sizeof(Key)}, plane * int64_t{sizeof(Key)}};
  }

  std::optional<CompiledNetwork> compiled_;
  int64_t height_;
  int64_t depth_;
  vx::Rows<Key> results_;
  Pitches of_keys_;
  Pitches of_results_;
  NetworkRows program_;
  vx::Rows<std::byte> slots_;
};

template <class Key>
void pick_by_network(const vx::Call& call, const Window& window, vx_type type) {
  const auto compiled = compiled_network(window, type);
  const int64_t height = window.radius[VX_Z] == 0 ? 16 : 2;
  const RankNetwork network = compiled ? RankNetwork{compiled->tile, {}}
                                       : rank_network(window, height, 16, vx::is_float(type));
  std::vector<std::optional<NetworkPicker<Key>>> pickers(vx::thread_count(call.host()));
  for_each_key_block<Key>(call, window, type, network.tile,
                          [&](const KeyBlock<Key>& block, int worker) {
                            std::optional<NetworkPicker<Key>>& kept = pickers[worker];
                            (kept ? *kept : kept.emplace(network, compiled, block)).pick(block);
                          });
}

template <class Key>
void pick_keys(const vx::Call& call, const Window& window, vx_type type) {
  if (goes_by_network(window)) {
    pick_by_network<Key>(call, window, type);
    return;
  }
  const auto pick = window.goes_by_runs()
                        ? pick_by_runs<Key>
                        : (slides(window, type) ? pick_by_sliding<Key> : pick_by_voxels<Key>);
  for_each_key_block<Key>(call, window, type, {1, 1, 1},
                          [&](const KeyBlock<Key>& block, int) { pick(block); });
}

}  // namespace

double cost_on_host(const Window& window, vx_type type) {
  const auto bytes = static_cast<double>(vx::type_bytes(type));
  const auto size = static_cast<double>(window.size);
  const auto rows = static_cast<double>(window.rows.size());
  if (window.combine != COMBINE_RANK) {
    return 1 + bytes * (window.goes_by_runs() ? 0.1 * rows : 0.04 * size);
  }
  if (compiled_network(window, type)) {
    return 0.05 * bytes * size;
  }
  if (goes_by_network(window)) {
    return (window.is_box() ? 0.15 : 0.5) * bytes * size;
  }
  return slides(window, type) ? 4 * rows : 0.15 * bytes * bytes * size;
}

void pick_on_host(const vx::Call& call, const Window& window) {
  vx_type type = call.input().type;
  while (window.combine == COMBINE_RANK && !goes_by_network(window) && !slides(window, type) &&
         vx::type_bytes(type) < 4 && window.size >> (8 * vx::type_bytes(type)) != 0) {
    type += VX_UINT16 - VX_UINT8;  // The next wider integer, whose lanes can count the window.
  }
  switch (vx::type_bytes(type)) {
    case 1: return pick_keys<uint8_t>(call, window, type);
    case 2: return pick_keys<uint16_t>(call, window, type);
    case 4: return pick_keys<uint32_t>(call, window, type);
    default: return pick_keys<uint64_t>(call, window, type);
  }
}

}  // namespace filters
