// A piece of a row goes through three plain loops: one finds each voxel's cell and fractions, one
// copies the cells' corners in pairs, which is faster than a vector's gather, and one blends them.
#include "sample_host.hpp"

#include <bit>
#include <cstring>

#include "whole_input.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sample_host.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace geometry::HWY_NAMESPACE {
namespace {

constexpr int64_t piece = 256;
/// A fraction that stands for the later voxel alone, since the last one has no cell of its own.
constexpr float later_alone = 2;

template <class T>
using Piece = std::array<T, piece>;

HWY_INLINE float blend(float low, float high, float fraction) {
  const float mixed = fraction * high + (1 - fraction) * low;
  const float single = fraction == later_alone ? high : low;
  return (fraction == 0) | (fraction == later_alone) | (low == high) ? single : mixed;
}

/// One thread's memory.
class RowSampler {
 public:
  RowSampler(const vx::Call& call, const Places& places, const float* source)
      : call_(call), places_(places), source_(source) {
    for (uint32_t axis = 0; axis < places.shifted_axes; ++axis) {
      shifts_.push_back(call.reader<int64_t>(places.first_shift + axis));
    }
  }

  void move_to(int64_t left, int64_t count) {
    left_ = left;
    count_ = count;
    for (int axis = VX_X; axis <= VX_Z; ++axis) {
      for (int64_t x = 0; x < count; ++x) {
        columns_[axis][x] = places_.terms[3 * (left + x) + axis];
      }
    }
  }

  void sample(int64_t row, int64_t plane, float* results) {
    const int64_t* extent = call_.region().extent;
    std::fill_n(cells_.begin(), count_, 0);
    std::fill_n(is_outside_.begin(), count_, 0);
    std::array<bool, 3> blends{};
    for (int axis = VX_X; axis <= VX_Z; ++axis) {
      const int64_t base = places_.terms[3 * (extent[VX_X] + row) + axis] +
                           places_.terms[3 * (extent[VX_X] + extent[VX_Y] + plane) + axis];
      blends[axis] = locate(axis, base, (plane * extent[VX_Y] + row) * extent[VX_X] + left_);
    }
    for (int64_t x = 0; x < count_; ++x) {
      cells_[x] = is_outside_[x] != 0 ? 0 : cells_[x];
    }
    // Later rows most likely sample later rows.
    for (int64_t x = 0, ahead = 4 * stride(VX_Y); x < count_; x += 4) {
      __builtin_prefetch(source_ + cells_[x] + ahead);
    }
    bilinear(source_, blends[VX_Y], results);
    if (blends[VX_Z]) {
      bilinear(source_ + stride(VX_Z), blends[VX_Y], back_.data());
      blend_into(results, back_.data(), VX_Z);
    }
    const float outside = outside_;
    for (int64_t x = 0; x < count_; ++x) {
      results[x] = is_outside_[x] != 0 ? outside : results[x];
    }
  }

 private:
  [[nodiscard]] int64_t stride(int axis) const {
    const int64_t* extent = call_.input_region().extent;
    return (axis > VX_X ? extent[VX_X] : 1) * (axis > VX_Y ? extent[VX_Y] : 1);
  }

  /// Adds an axis to the cells, and says whether any place lies off a voxel along it.
  bool locate(int axis, int64_t base, int64_t index) {
    const Piece<int64_t>& terms = columns_[axis];
    const bool is_shifted = axis < std::ssize(shifts_);
    const int64_t count = is_shifted || terms[0] != terms[count_ - 1] ? count_ : 1;
    // Vectors shift unsigned numbers faster, so places are raised by a number that leaves them so.
    constexpr uint64_t raise = uint64_t{1} << 63;
    const int spare_bits = places_.spare_bits;
    for (int64_t x = 0; x < count; ++x) {
      spots_[x] =
          ((static_cast<uint64_t>(terms[x] + base) + raise) >> spare_bits) - (raise >> spare_bits);
    }
    if (is_shifted) {
      const int64_t* shifts = shifts_[axis].read(index, count, spare_shifts_.data());
      for (int64_t x = 0; x < count; ++x) {
        spots_[x] += shifts[x];
      }
    }
    const bool blends = split(axis, count);
    if (count == 1) {
      std::fill_n(offsets_.begin(), count_, offsets_[0]);
      std::fill_n(fractions_[axis].begin(), count_, fractions_[axis][0]);
    }
    for (int64_t x = 0; x < count_; ++x) {
      cells_[x] += offsets_[x];
      is_outside_[x] |= offsets_[x] >> 31;
    }
    return blends;
  }

  /// Turns places into offsets, which have their top bit set outside the image, and fractions.
  bool split(int axis, int64_t count) {
    const int bits = places_.bits;
    const auto length = static_cast<int32_t>(call_.input().shape[axis]);
    const int64_t end = int64_t{length} << bits;
    const uint64_t half = uint64_t{1} << (bits - 1);
    const auto start = static_cast<uint32_t>(call_.input_region().start[axis]);
    const auto step = static_cast<uint32_t>(stride(axis));
    const int32_t last_cell = std::max(length - 2, 0);
    const float at_end = length > 1 ? later_alone : 0;
    float* HWY_RESTRICT fractions = fractions_[axis].data();
    for (int64_t x = 0; x < count; ++x) {
      const uint64_t later = spots_[x] + half;
      const uint64_t is_outside = ((end - 1 - spots_[x]) | spots_[x]) >> 63;
      offsets_[x] = static_cast<uint32_t>(later >> bits | is_outside << 31);
      fractions[x] =
          static_cast<float>(static_cast<int32_t>(later << (64 - bits) >> 33)) * 0x1p-31F;
    }
    uint32_t blends = 0;
    for (int64_t x = 0; x < count; ++x) {
      // It is negative outside the image.
      const auto later = static_cast<int32_t>(offsets_[x]);
      const float inner = later >= length ? at_end : fractions[x];
      fractions[x] = later > 0 ? inner : 0;
      blends |= std::bit_cast<uint32_t>(fractions[x]);
      const int32_t cell = std::min(std::max(later, 1) - 1, last_cell);
      offsets_[x] = (cell - start) * step | (offsets_[x] & 0x80000000);
    }
    return blends != 0;
  }

  void linear(const float* source, float* HWY_RESTRICT results) {
    const int64_t count = count_;
    HWY_UNROLL(4)
    for (int64_t x = 0; x < count; ++x) {
      std::memcpy(&pairs_[2 * x], source + cells_[x], 2 * sizeof(float));
    }
    for (int64_t x = 0; x < count; ++x) {
      results[x] = blend(pairs_[2 * x], pairs_[2 * x + 1], fractions_[VX_X][x]);
    }
  }

  void bilinear(const float* source, bool blends, float* results) {
    linear(source, results);
    if (blends) {
      linear(source + stride(VX_Y), lower_.data());
      blend_into(results, lower_.data(), VX_Y);
    }
  }

  void blend_into(float* HWY_RESTRICT low, const float* high, int axis) const {
    for (int64_t x = 0; x < count_; ++x) {
      low[x] = blend(low[x], high[x], fractions_[axis][x]);
    }
  }

  const vx::Call& call_;
  const Places& places_;
  const float* source_;
  float outside_ = vx::value_of<float>(call_.argument("outside").number);
  std::vector<vx::Reader<int64_t>> shifts_;
  int64_t left_ = 0;
  int64_t count_ = 0;
  alignas(64) std::array<Piece<int64_t>, 3> columns_{};
  Piece<int64_t> spare_shifts_{};
  Piece<uint64_t> spots_{};
  Piece<uint32_t> offsets_{};
  Piece<uint32_t> cells_{};
  Piece<uint32_t> is_outside_{};
  std::array<Piece<float>, 3> fractions_{};
  std::array<float, 2 * piece> pairs_{};
  Piece<float> lower_{};
  Piece<float> back_{};
};

void sample_rows(const vx::Call& call, const Places& places) {
  const WholeInput<float> source(call, 0);
  const auto writer = call.writer<float>();
  const int64_t width = call.region().extent[VX_X];
  const int64_t height = call.region().extent[VX_Y];
  const int64_t rows = height * call.region().extent[VX_Z];
  const int64_t even_piece = vx::round_up(vx::divide_up(width, vx::divide_up(width, piece)), 16);
  std::vector<RowSampler> samplers(vx::thread_count(call.host()), {call, places, source.data()});
  vx::parallel_ranges(call.host(), rows, 128, [&](int64_t first, int64_t last, int worker) {
    call.progress(static_cast<double>(first) / static_cast<double>(rows));
    RowSampler& sampler = samplers[worker];
    Piece<float> spare;
    for (int64_t left = 0; left < width; left += even_piece) {
      const int64_t count = std::min(even_piece, width - left);
      sampler.move_to(left, count);
      for (int64_t row = first; row < last; ++row) {
        writer.write(row * width + left, count, spare.data(),
                     [&](float* results) { sampler.sample(row % height, row / height, results); });
      }
    }
  });
}

}  // namespace
}  // namespace geometry::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace geometry {

HWY_EXPORT(sample_rows);

void sample_on_host(const vx::Call& call, const Places& places) {
  HWY_DYNAMIC_DISPATCH(sample_rows)(call, places);
}

}  // namespace geometry
#endif
