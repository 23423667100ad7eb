// A block of the input and its halo as unsigned keys that order as the values do, so that one loop
// for each width serves all types.
#pragma once

#include <voxloom/sdk/rows.hpp>

#include "pick_rows.hpp"
#include "window.hpp"

namespace filters {

/// Works in place on pixels' bits, which fill a Key.
template <class Key>
class Keys {
 public:
  Keys(vx_type type, int combine)
      : is_float_(vx::is_float(type)),
        flip_(vx::is_signed(type) ? sign : 0),
        nan_(combine == COMBINE_LEAST ? 0 : ~Key{0}) {}

  [[nodiscard]] bool has_nans() const { return is_float_; }

  void encode(std::span<Key> pixels) const {
    constexpr auto infinity = static_cast<Key>(sizeof(Key) == 8 ? 0x7ff0000000000000 : 0x7f800000);
    if (!is_float_) {
      flip(pixels);
      return;
    }
    const Key nan = nan_;
    for (Key& raw : pixels) {
      raw = (raw & ~sign) > infinity ? nan : (raw >= sign ? ~raw : raw + sign);
    }
  }

  void decode(std::span<Key> keys) const {
    if (!is_float_) {
      flip(keys);
      return;
    }
    for (Key& key : keys) {
      key = key < sign ? ~key : key ^ sign;
    }
  }

 private:
  static constexpr Key sign = Key{1} << (8 * sizeof(Key) - 1);

  void flip(std::span<Key> words) const {
    for (Key& word : flip_ != 0 ? words : std::span<Key>()) {
      word ^= sign;
    }
  }

  bool is_float_;
  Key flip_;
  Key nan_;
};

/// One thread's memory for blocks of at most one size. Rows count from the block's first.
template <class Key>
class KeyBlock {
 public:
  using Extent = std::array<int64_t, 3>;

  /// A block is loaded up to a multiple of `multiple`, which divides `largest`.
  KeyBlock(const vx::Call& call, vx::Reader<Key> reader, vx::Writer<Key> writer,
           const Window& window, vx_type type, const Extent& largest, const Extent& multiple)
      : call_(call),
        window_(window),
        reader_(reader),
        writer_(writer),
        keys_(type, window.combine),
        multiple_(multiple),
        height_(largest[VX_Y] + 2 * window.radius[VX_Y]),
        room_(whole_picks(largest[VX_X]) + 2 * window.radius[VX_X]),
        rows_(height_ * (largest[VX_Z] + 2 * window.radius[VX_Z]) + 1, lead() + room_) {}

  [[nodiscard]] const Window& window() const { return window_; }
  [[nodiscard]] bool has_nans() const { return keys_.has_nans(); }
  [[nodiscard]] int64_t length(int axis) const { return block_.length(axis); }
  /// The most keys in a row with its halo.
  [[nodiscard]] int64_t room() const { return room_; }
  /// In keys, from a row to another.
  [[nodiscard]] int64_t offset(int64_t y, int64_t z) const {
    return (z * height_ + y) * (rows_[1] - rows_[0]);
  }
  /// The key of a row's first voxel, which starts a cache line. Its halo lies before it.
  [[nodiscard]] Key* row(int64_t y, int64_t z) const {
    const auto [x_radius, y_radius, z_radius] = window_.radius;
    return rows_[0] + offset(y + y_radius, z + z_radius) + lead() + x_radius;
  }

  /// Calls `visit(keys)` for each row of the block and its halo.
  template <class Visit>
  void for_each_padded_row(const Visit& visit) const {
    for_each_padded([&](int64_t y, int64_t z) {
      visit(std::span(row(y, z) - window_.radius[VX_X], padded_width()));
    });
  }

  void load(const vx::Block& block) {
    block_ = block;
    const int64_t reach = window_.radius[VX_X];
    const int64_t width = call_.input_region().extent[VX_X];
    const int64_t left = block.first[VX_X] - reach;
    const int64_t first = std::max<int64_t>(-left, 0);
    const int64_t last = std::min(padded_width(), width - left);
    const size_t filled = whole_picks(length(VX_X)) + 2 * reach;
    for_each_padded([&](int64_t dy, int64_t dz) {
      const std::span keys(row(dy, dz) - reach, filled);
      const int64_t y = source(VX_Y, dy);
      const int64_t z = source(VX_Z, dz);
      const int64_t start = (z * call_.input_region().extent[VX_Y] + y) * width;
      if (y < 0 || z < 0) {
        std::ranges::fill(keys, 0);
      } else {
        copy(start + left + first, last - first, &keys[first], 2 * width);
        for (int64_t place = first > 0 ? 0 : last; place < padded_width();
             place = place + 1 == first ? last : place + 1) {
          const int64_t x = source(VX_X, place - reach);
          keys[place] = x < 0 ? 0 : *reader_.read(start + x, 1, &keys[place]);
        }
        // The lanes past the block's end should not widen the range of those within it.
        std::ranges::fill(keys.subspan(padded_width()), keys[padded_width() - 1]);
      }
      keys_.encode(keys);
    });
  }

  /// Writes a row of the block's result, and spoils `keys`.
  void store(int64_t y, int64_t z, Key* keys) const {
    const int64_t count = length(VX_X);
    keys_.decode(std::span(keys, count));
    writer_.write(
        vx::output_index(call_, block_.first[VX_X], block_.first[VX_Y] + y, block_.first[VX_Z] + z),
        count, keys, [&](Key* pixels) {
          if (pixels != keys) {
            std::copy_n(keys, count, pixels);
          }
        });
  }

  /// Has `pick(centres, results, count)` make each row of the block.
  template <class PickRow>
  void pick_each_row(const PickRow& pick) const {
    std::vector<Key> picked(room_);
    for (int64_t z = 0; z < length(VX_Z); ++z) {
      call_.progress(0);
      for (int64_t y = 0; y < length(VX_Y); ++y) {
        pick(row(y, z), picked.data(), length(VX_X));
        store(y, z, picked.data());
      }
    }
  }

 private:
  static int64_t whole_picks(int64_t count) {
    return vx::round_up(count, pick_bytes / sizeof(Key));
  }

  [[nodiscard]] int64_t lead() const {
    return vx::round_up(window_.radius[VX_X], 64 / sizeof(Key)) - window_.radius[VX_X];
  }

  [[nodiscard]] int64_t padded_width() const { return length(VX_X) + 2 * window_.radius[VX_X]; }

  [[nodiscard]] int64_t source(int axis, int64_t place) const {
    return vx::border_index(block_.first[axis] + place, call_.input_region().extent[axis],
                            window_.border);
  }

  /// Also asks for the pixels that lie `ahead`, since the rows are too short for the processor to.
  void copy(int64_t first, int64_t count, Key* keys, int64_t ahead) const {
    if (const Key* pixels = reader_.read(first, count, keys); pixels != keys) {
      for (int64_t x = 0; x < count; x += 64 / sizeof(Key)) {
        __builtin_prefetch(pixels + ahead + x);
      }
      std::copy_n(pixels, count, keys);
    }
  }

  template <class Visit>
  void for_each_padded(const Visit& visit) const {
    const auto end = [&](int axis) {
      return vx::round_up(length(axis), multiple_[axis]) + window_.radius[axis];
    };
    const int64_t y_end = end(VX_Y);
    for (int64_t z = -window_.radius[VX_Z]; z < end(VX_Z); ++z) {
      for (int64_t y = -window_.radius[VX_Y]; y < y_end; ++y) {
        visit(y, z);
      }
    }
  }

  const vx::Call& call_;
  const Window& window_;
  vx::Reader<Key> reader_;
  vx::Writer<Key> writer_;
  Keys<Key> keys_;
  Extent multiple_;
  int64_t height_;
  int64_t room_;
  vx::Rows<Key> rows_;
  vx::Block block_{};
};

}  // namespace filters
