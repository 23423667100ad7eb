// The driver for native filters that work along each axis in turn. It owns borders, threads and
// caches: a thread takes a band of rows and streams it through z, so that the image passes through
// memory once. The band is filtered along y into a ring of planes, then along z, then along x.
#pragma once

#include <voxloom/sdk/rows.hpp>

namespace vx {

/// `Filter` has these members, which many threads call at once:
///
///     std::array<int64_t, 3> radius;
///     uint32_t border;
///     /// How many planes it should be given to make at once.
///     int64_t planes_at_once;
///     /// Optional. Whether it leaves z alone, and makes a few rows at once as fast as many.
///     bool is_flat;
///     /// Makes results[j] of rows[j] to rows[j + 2 * radius[axis]], `count` elements each.
///     void across(int axis, const T* const* rows, std::span<T* const> results,
///                 int64_t count) const;
///     /// Makes result[x] of line[x] to line[x + 2 * radius[VX_X]]. It may overwrite the line.
///     void along(T* line, T* result, int64_t count) const;
template <class T, class Filter>
class LineFilter {
 public:
  /// The filter sees pixels of `type`, which has T's size.
  static void run(const Call& call, const Filter& filter, vx_type type = type_of<T>) {
    const auto& radius = filter.radius;
    const vx_region& input = call.input_region();
    const Reader<T> reader = call.reader<T>(0, type);
    const Writer<T> writer = call.writer<T>(0, type);
    // The other end of a row, which a wrapped border needs, lies in a block only if rows are whole.
    const int64_t width = filter.border == VX_BORDER_WRAP
                              ? input.extent[VX_X]
                              : std::max<int64_t>(4096 / sizeof(T), 8 * radius[VX_X]);
    const int64_t column_bytes =
        std::min(width, input.extent[VX_X]) * sizeof(T) * (ring_size(call, filter) + 1);
    constexpr int64_t cache_bytes = 700 << 10;
    const int64_t reusing = std::min(2 * radius[VX_Y], 16 * cache_bytes / column_bytes);
    const int64_t height =
        std::max({std::min<int64_t>(cache_bytes / column_bytes, 64), reusing, int64_t{1}});
    for_each_block(call, {width, height, input.extent[VX_Z]}, {1, 8, 4 * radius[VX_Z] + 1},
                   [&](const Block& block, int) {
                     LineFilter each(call, filter, reader, writer, block);
                     is_flat(filter) ? each.run_flat() : each.run();
                   });
  }

 private:
  static bool is_flat(const Filter& filter) {
    if constexpr (requires { filter.is_flat; }) {
      return filter.is_flat;
    }
    return false;
  }

  static int64_t ring_size(const Call& call, const Filter& filter) {
    const int64_t window =
        filter.radius[VX_Z] == 0 ? 1 : 2 * filter.radius[VX_Z] + filter.planes_at_once;
    return std::min(window, call.input_region().extent[VX_Z]);
  }

  LineFilter(const Call& call, const Filter& filter, const Reader<T>& reader,
             const Writer<T>& writer, const Block& block)
      : call_(call), filter_(filter), reader_(reader), writer_(writer), block_(block) {
    std::fill_n(zeros_[0], width_, T{});
  }

  void run() {
    const int64_t reach = filter_.radius[VX_Z];
    std::vector<int64_t> slots;
    std::vector<const T*> rows;
    std::vector<T*> lines;
    for (int64_t z = block_.first[VX_Z]; z < block_.last[VX_Z]; z += group_) {
      const int64_t planes = std::min(group_, block_.last[VX_Z] - z);
      slots.clear();
      for (int64_t source = z - reach; source < z + planes + reach; ++source) {
        slots.push_back(slot_of(source));
      }
      rows.resize(slots.size());
      lines.resize(planes);
      for (int64_t plane = 0; plane < planes; ++plane) {
        lines[plane] = lines_[plane] + margin_;
      }
      for (int64_t y = 0; y < height_; ++y) {
        for (size_t index = 0; index < slots.size(); ++index) {
          rows[index] = slots[index] < 0 ? zeros_[0] : ring_[y * ring_size_ + slots[index]];
        }
        filter_.across(VX_Z, rows.data(), lines, width_);
        for (int64_t plane = 0; plane < planes; ++plane) {
          finish_line(lines[plane], block_.first[VX_Y] + y, z + plane);
        }
      }
    }
  }

  /// Without the ring, rows stay in the first cache from y to x.
  void run_flat() {
    std::vector<T*> lines(group_);
    for (int64_t row = 0; row < group_; ++row) {
      lines[row] = lines_[row] + margin_;
    }
    for (int64_t z = block_.first[VX_Z]; z < block_.last[VX_Z]; ++z) {
      load_plane(z);
      for (int64_t y = 0; y < height_; y += group_) {
        const int64_t rows = std::min(group_, height_ - y);
        filter_.across(VX_Y, &sources_[y], std::span(lines).first(rows), width_);
        for (int64_t row = 0; row < rows; ++row) {
          finish_line(lines[row], block_.first[VX_Y] + y + row, z);
        }
      }
    }
  }

  void load_plane(int64_t z) {
    for (int64_t row = 0; row < std::ssize(sources_); ++row) {
      const int64_t y = border_index(block_.first[VX_Y] - filter_.radius[VX_Y] + row, extent_[VX_Y],
                                     filter_.border);
      const int64_t start = (z * extent_[VX_Y] + y) * extent_[VX_X] + left_;
      sources_[row] = y < 0 ? zeros_[0] : reader_.read(start, width_, loaded_[row]);
    }
  }

  /// Where the ring holds a plane, which is filtered along y if it is new; -1 for a plane of zeros.
  int64_t slot_of(int64_t z) {
    const int64_t source = border_index(z, extent_[VX_Z], filter_.border);
    if (source < 0) {
      return -1;
    }
    // The planes of a window are neighbours in the image, unless it wraps.
    const bool wraps = filter_.border == VX_BORDER_WRAP && ring_size_ < extent_[VX_Z];
    const int64_t slot = border_index(wraps ? z : source, ring_size_, VX_BORDER_WRAP);
    if (std::exchange(held_[slot], source) != source) {
      load_plane(source);
      for (int64_t y = 0; y < height_; ++y) {
        targets_[y] = ring_[y * ring_size_ + slot];
      }
      filter_.across(VX_Y, sources_.data(), targets_, width_);
    }
    return slot;
  }

  /// `line` starts at the column `left_`, and has room for the border on both sides.
  void finish_line(T* line, int64_t y, int64_t z) {
    const int64_t first = block_.first[VX_X] - filter_.radius[VX_X];
    const auto extend = [&](int64_t from, int64_t to) {
      for (int64_t x = from; x < to; ++x) {
        const int64_t source = border_index(x, extent_[VX_X], filter_.border);
        line[x - left_] = source < 0 ? T{} : line[source - left_];
      }
    };
    extend(first, 0);
    extend(extent_[VX_X], block_.last[VX_X] + filter_.radius[VX_X]);
    const int64_t count = block_.length(VX_X);
    writer_.write(output_index(call_, block_.first[VX_X], y, z), count, zeros_[1],
                  [&](T* result) { filter_.along(line + (first - left_), result, count); });
  }

  const Call& call_;
  const Filter& filter_;
  const Reader<T>& reader_;
  const Writer<T>& writer_;
  Block block_;
  const int64_t* extent_ = call_.input_region().extent;
  /// The columns of the input that the block needs.
  int64_t reach_ = filter_.border == VX_BORDER_WRAP ? extent_[VX_X] : filter_.radius[VX_X];
  int64_t left_ = std::max<int64_t>(block_.first[VX_X] - reach_, 0);
  int64_t width_ = std::min(block_.last[VX_X] + reach_, extent_[VX_X]) - left_;
  int64_t height_ = block_.length(VX_Y);
  int64_t margin_ = round_up(filter_.radius[VX_X], 64 / sizeof(T));
  int64_t group_ = filter_.radius[VX_Z] == 0 && !is_flat(filter_) ? 1 : filter_.planes_at_once;
  int64_t ring_size_ = is_flat(filter_) ? 0 : ring_size(call_, filter_);

  Rows<T> ring_{ring_size_ * height_, width_};
  std::vector<int64_t> held_ = std::vector<int64_t>(ring_size_, -1);
  std::vector<const T*> sources_ = std::vector<const T*>(height_ + 2 * filter_.radius[VX_Y]);
  std::vector<T*> targets_ = std::vector<T*>(height_);
  Rows<T> loaded_{std::ssize(sources_), width_};
  Rows<T> lines_{group_, width_ + 2 * margin_};
  /// A row of zeros, and one for results on their way to a fused store.
  Rows<T> zeros_{2, width_};
};

}  // namespace vx
