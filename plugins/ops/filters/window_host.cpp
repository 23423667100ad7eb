// A thread turns a block and its halo into unsigned keys that order as the values do, so that one
// loop for each width serves all types.
#include <voxloom/sdk/rows.hpp>

#include "pick_rows.hpp"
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

template <class Key>
class BlockPicker {
 public:
  static void run(const vx::Call& call, const Window& window, vx_type type) {
    const auto reader = call.reader<Key>(0, type);
    const auto writer = call.writer<Key>(0, type);
    const int64_t depth = window.radius[VX_Z] > 0 ? 16 : 1;
    vx::for_each_block(call, {1024 / sizeof(Key), 16, depth}, {1, 4, 4},
                       [&](const vx::Block& block, int) {
                         BlockPicker picker(call, window, type, block);
                         picker.load(reader);
                         picker.pick(writer);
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

  void pick(const vx::Writer<Key>& writer) const {
    const int64_t pitch = rows_[1] - rows_[0];
    std::vector<int64_t> offsets;
    for (const WindowRow& row : window_.rows) {
      for (int64_t x = -row.reach; x <= row.reach; ++x) {
        offsets.push_back((row.z * padded(VX_Y) + row.y) * pitch + x);
      }
    }
    const Pick request{offsets, window_.combine, has_nans_ && window_.combine == COMBINE_MEDIAN};
    const auto [x_radius, y_radius, z_radius] = window_.radius;
    const int64_t count = block_.length(VX_X);
    std::vector<Key> picked(length_);
    for (int64_t z = 0; z < block_.length(VX_Z); ++z) {
      call_.progress(0);
      for (int64_t y = 0; y < block_.length(VX_Y); ++y) {
        const Key* centres = rows_[(z + z_radius) * padded(VX_Y) + y + y_radius] + x_radius;
        pick_row(sizeof(Key), centres, request, picked.data(), count);
        writer.write(vx::output_index(call_, block_.first[VX_X], block_.first[VX_Y] + y,
                                      block_.first[VX_Z] + z),
                     count, picked.data(),
                     [&](Key* bits) { keys_.decode(picked.data(), bits, count); });
      }
    }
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
  while (window.combine == COMBINE_MEDIAN && vx::type_bytes(type) < 4 &&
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
