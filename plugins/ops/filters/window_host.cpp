// A thread turns a block and its halo into unsigned keys that order as the values do, so that one
// loop for each width serves all types.
#include <voxloom/sdk/rows.hpp>

#include "extreme_rows.hpp"
#include "pick_rows.hpp"
#include "sliding_rank.hpp"
#include "window.hpp"

namespace filters {
namespace {

/// Works on a pixel's bits, which fill a Key.
template <class Key>
class Keys {
 public:
  Keys(vx_type type, int combine)
      : is_float_(vx::is_float(type)),
        flip_(vx::is_signed(type) ? sign : 0),
        nan_(combine == COMBINE_LEAST ? 0 : ~Key{0}) {}

  void encode(const Key* bits, Key* keys, int64_t count) const {
    constexpr auto infinity = static_cast<Key>(sizeof(Key) == 8 ? 0x7ff0000000000000 : 0x7f800000);
    for (int64_t x = 0; x < count; ++x) {
      const Key raw = bits[x];
      const Key of_float = (raw & ~sign) > infinity ? nan_ : (raw >= sign ? ~raw : raw + sign);
      keys[x] = is_float_ ? of_float : raw ^ flip_;
    }
  }

  void decode(const Key* keys, Key* bits, int64_t count) const {
    for (int64_t x = 0; x < count; ++x) {
      bits[x] = is_float_ && keys[x] < sign ? ~keys[x] : keys[x] ^ flip_;
    }
  }

 private:
  static constexpr Key sign = Key{1} << (8 * sizeof(Key) - 1);

  bool is_float_;
  Key flip_;
  Key nan_;
};

/// Whether a histogram that slides beats vectors that count the whole window for each bit.
bool slides(const Window& window, vx_type type) {
  const int64_t bytes = vx::type_bytes(type);
  const int64_t least_mean_row = bytes <= 2 ? 18 : 12;
  return window.combine == COMBINE_RANK && window.size > 255 &&
         window.size >= least_mean_row * std::ssize(window.rows);
}

template <class Key>
class BlockPicker {
 public:
  static void run(const vx::Call& call, const Window& window, vx_type type) {
    const auto reader = call.reader<Key>(0, type);
    const auto writer = call.writer<Key>(0, type);
    const int64_t depth = window.radius[VX_Z] > 0 ? 16 : 1;
    // A tall block loads, and perhaps sorts, its halo for more results.
    const int64_t height = std::clamp<int64_t>(2 * window.radius[VX_Y], 16, depth > 1 ? 32 : 256);
    vx::for_each_block(call, {1024 / sizeof(Key), height, depth}, {1, 4, 4},
                       [&](const vx::Block& block, int) {
                         BlockPicker picker(call, window, type, block);
                         picker.load(reader);
                         if (window.goes_by_runs()) {
                           picker.pick_by_runs(writer);
                         } else if (slides(window, type)) {
                           picker.pick_by_sliding(writer);
                         } else {
                           picker.pick_by_voxels(writer);
                         }
                       });
  }

 private:
  BlockPicker(const vx::Call& call, const Window& window, vx_type type, const vx::Block& block)
      : call_(call),
        window_(window),
        block_(block),
        keys_(type, window.combine),
        has_nans_(vx::is_float(type)) {}

  [[nodiscard]] int64_t padded(int axis) const {
    return block_.length(axis) + 2 * window_.radius[axis];
  }

  [[nodiscard]] int64_t source(int axis, int64_t place) const {
    return vx::border_index(block_.first[axis] - window_.radius[axis] + place,
                            call_.input_region().extent[axis], window_.border);
  }

  void load(const vx::Reader<Key>& reader) {
    const int64_t* extent = call_.input_region().extent;
    const int64_t left = block_.first[VX_X] - window_.radius[VX_X];
    const int64_t first = std::max<int64_t>(-left, 0);
    const int64_t last = std::min(padded(VX_X), extent[VX_X] - left);
    std::vector<Key> bits(length_);
    for (int64_t line = 0; line < padded(VX_Y) * padded(VX_Z); ++line) {
      const int64_t y = source(VX_Y, line % padded(VX_Y));
      const int64_t z = source(VX_Z, line / padded(VX_Y));
      const int64_t start = (z * extent[VX_Y] + y) * extent[VX_X];
      std::ranges::fill(bits, 0);
      if (y >= 0 && z >= 0) {
        reader.copy(start + left + first, last - first, &bits[first]);
        for (int64_t place = first > 0 ? 0 : last; place < padded(VX_X);
             place = place + 1 == first ? last : place + 1) {
          if (const int64_t x = source(VX_X, place); x >= 0) {
            bits[place] = *reader.read(start + x, 1, &bits[place]);
          }
        }
        // The lanes past the block's end should not widen the range of those within it.
        std::fill(bits.begin() + padded(VX_X), bits.end(), bits[padded(VX_X) - 1]);
      }
      keys_.encode(bits.data(), rows_[line], length_);
    }
  }

  [[nodiscard]] int64_t offset_of(const WindowRow& row) const {
    return (row.z * padded(VX_Y) + row.y) * (rows_[1] - rows_[0]);
  }

  /// Has `pick(centres, results, count)` make each row of the block.
  template <class PickRow>
  void for_each_row(const vx::Writer<Key>& writer, const PickRow& pick) const {
    const auto [x_radius, y_radius, z_radius] = window_.radius;
    const int64_t count = block_.length(VX_X);
    std::vector<Key> picked(length_);
    for (int64_t z = 0; z < block_.length(VX_Z); ++z) {
      call_.progress(0);
      for (int64_t y = 0; y < block_.length(VX_Y); ++y) {
        pick(rows_[(z + z_radius) * padded(VX_Y) + y + y_radius] + x_radius, picked.data(), count);
        writer.write(vx::output_index(call_, block_.first[VX_X], block_.first[VX_Y] + y,
                                      block_.first[VX_Z] + z),
                     count, picked.data(),
                     [&](Key* bits) { keys_.decode(picked.data(), bits, count); });
      }
    }
  }

  void pick_by_voxels(const vx::Writer<Key>& writer) const {
    std::vector<int64_t> offsets;
    for (const WindowRow& row : window_.rows) {
      for (int64_t x = -row.reach; x <= row.reach; ++x) {
        offsets.push_back(offset_of(row) + x);
      }
    }
    const Pick request{offsets, window_.combine, window_.rank,
                       has_nans_ && window_.combine == COMBINE_RANK};
    for_each_row(writer, [&](const Key* centres, Key* results, int64_t count) {
      pick_row(sizeof(Key), centres, request, results, count);
    });
  }

  /// Takes one voxel of each row, longest row first, and widens the result so far whenever the
  /// rows get shorter.
  void pick_by_runs(const vx::Writer<Key>& writer) const {
    const ExtremeRows extreme = extreme_rows(vx::type_of<Key>, window_.combine == COMBINE_GREATEST);
    std::vector<Key> so_far(length_);
    std::vector<Key> spare(length_);
    for_each_row(writer, [&](const Key* centres, Key* results, int64_t count) {
      int64_t reach = window_.radius[VX_X];
      const auto widen = [&](int64_t shorter) {
        const int64_t span = 2 * (reach - shorter) + 1;
        for (int64_t covered = 1; covered < span;) {
          const int64_t leap = std::min(covered, span - covered);
          covered += leap;
          extreme(so_far.data(), so_far.data() + leap, spare.data(),
                  count + 2 * reach + 1 - covered);
          so_far.swap(spare);
        }
        reach = shorter;
      };
      std::copy_n(centres - reach, count + 2 * reach, so_far.begin());
      for (const WindowRow& row : window_.rows) {
        widen(row.reach);
        extreme(so_far.data(), centres + offset_of(row) - reach, so_far.data(), count + 2 * reach);
      }
      widen(0);
      std::copy_n(so_far.begin(), count, results);
    });
  }

  /// Replaces each key with its index among the block's distinct keys, and returns those.
  std::vector<Key> number_keys() {
    std::vector<std::pair<Key, Key*>> places;
    for (int64_t line = 0; line < padded(VX_Y) * padded(VX_Z); ++line) {
      for (Key& key : std::span(rows_[line], padded(VX_X))) {
        places.emplace_back(key, &key);
      }
    }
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

  void pick_by_sliding(const vx::Writer<Key>& writer) {
    std::vector<Key> distinct;
    int64_t levels = int64_t{1} << 16;
    if constexpr (sizeof(Key) > 2) {
      distinct = number_keys();
      levels = std::ssize(distinct);
    }
    const bool holds_nan =
        has_nans_ && !distinct.empty() && distinct.back() == std::numeric_limits<Key>::max();
    std::vector<SlidingRank::Run> runs;
    runs.reserve(window_.rows.size());
    for (const WindowRow& row : window_.rows) {
      runs.push_back({offset_of(row) - row.reach, offset_of(row) + row.reach});
    }
    SlidingRank histogram(std::move(runs), window_.rank, levels);
    for_each_row(writer, [&](const Key* centres, Key* results, int64_t count) {
      histogram.slide(centres, count, holds_nan ? levels - 1 : -1, [&](int64_t x, int64_t level) {
        results[x] = distinct.empty() ? static_cast<Key>(level) : distinct[level];
      });
    });
  }

  const vx::Call& call_;
  const Window& window_;
  vx::Block block_;
  Keys<Key> keys_;
  bool has_nans_;
  int64_t length_ =
      vx::round_up(block_.length(VX_X), pick_bytes / sizeof(Key)) + 2 * window_.radius[VX_X];
  vx::Rows<Key> rows_{padded(VX_Y) * padded(VX_Z) + 1, length_};
};

}  // namespace

void pick_on_host(const vx::Call& call, const Window& window) {
  vx_type type = call.input().type;
  while (window.combine == COMBINE_RANK && !slides(window, type) && vx::type_bytes(type) < 4 &&
         window.size >> (8 * vx::type_bytes(type)) != 0) {
    type += VX_UINT16 - VX_UINT8;  // The next wider integer, whose lanes can count the window.
  }
  switch (vx::type_bytes(type)) {
    case 1: return BlockPicker<uint8_t>::run(call, window, type);
    case 2: return BlockPicker<uint16_t>::run(call, window, type);
    case 4: return BlockPicker<uint32_t>::run(call, window, type);
    default: return BlockPicker<uint64_t>::run(call, window, type);
  }
}

}  // namespace filters
