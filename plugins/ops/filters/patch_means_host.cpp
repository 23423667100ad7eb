// A thread takes a block through all offsets while it is in the cache, in loops that vectorise.
#include <bit>

#include <voxloom/sdk/rows.hpp>

#include "patch_means.hpp"

namespace filters {
namespace {

constexpr int64_t widest_block = 128;

template <class Real>
class BlockMeans {
 public:
  static void run(const vx::Call& call, const Patches& patches, const Padded& padded) {
    const vx::Writer<Real> writer = call.writer<Real>();
    vx::for_each_block(call, {widest_block, 16, 16}, {1, 8, 8}, [&](const vx::Block& block, int) {
      BlockMeans means(call, patches, padded, block);
      for (int64_t index = 0; index < patches.offset_count(); ++index) {
        call.progress(0);
        means.add(padded.offset(patches.offset(index)));
      }
      means.write(writer);
    });
  }

 private:
  BlockMeans(const vx::Call& call, const Patches& patches, const Padded& padded,
             const vx::Block& block)
      : call_(call), patches_(patches), padded_(padded), block_(block) {
    Extent corner{};
    for (int axis = VX_X; axis <= VX_Z; ++axis) {
      corner[axis] = block.first[axis] + call.input_region().start[axis] -
                     call.region().start[axis] + patches.radius[axis] + patches.search[axis];
    }
    first_ = reinterpret_cast<const Real*>(padded.values().data()) + padded.offset(corner);
  }

  static void sum_taps(const Real* terms, int64_t taps, int64_t apart, Real* sums, int64_t count) {
    std::copy_n(terms, count, sums);
    for (int64_t tap = 1; tap < taps; ++tap) {
      std::transform(sums, sums + count, terms + tap * apart, sums, std::plus());
    }
  }

  void add(int64_t offset) {
    const int64_t plane = width_ * height_;
    for (int64_t z = 0; z < depth_ + patches_.taps(VX_Z) - 1; ++z) {
      for (int64_t y = 0; y < height_ + patches_.taps(VX_Y) - 1; ++y) {
        const Real* own =
            first_ + padded_.offset({patches_.first_tap(VX_X), y + patches_.first_tap(VX_Y),
                                     z + patches_.first_tap(VX_Z)});
        std::transform(own, own + squares_.size(), own + offset, squares_.begin(),
                       [](Real a, Real b) { return (a - b) * (a - b); });
        sum_taps(squares_.data(), patches_.taps(VX_X), 1, &rows_[y * width_], width_);
      }
      sum_taps(rows_.data(), patches_.taps(VX_Y), width_, &planes_[z * plane], plane);
    }
    for (int64_t z = 0; z < depth_; ++z) {
      sum_taps(&planes_[z * plane], patches_.taps(VX_Z), plane, rows_.data(), plane);
      for (int64_t y = 0; y < height_; ++y) {
        const int64_t first = z * plane + y * width_;
        weigh(&rows_[y * width_], first_ + padded_.offset({0, y, z}), offset, &sums_[first],
              &weights_[first]);
      }
    }
  }

  void weigh(const Real* squares, const Real* own, int64_t offset, Real* __restrict sums,
             Real* __restrict weights) const {
    const auto expected = static_cast<Real>(patches_.expected);
    const auto scale = static_cast<Real>(patches_.scale);
    // As one loop, these would not vectorise.
    std::array<Real, widest_block> unlikeness;
    std::array<Real, widest_block> bounded;
    for (int64_t x = 0; x < width_; ++x) {
      unlikeness[x] = std::max<Real>(squares[x] - expected, 0) * scale;
      bounded[x] = std::min<Real>(6, unlikeness[x]);
    }
    for (int64_t x = 0; x < width_; ++x) {
      const auto steps =
          static_cast<int32_t>(bounded[x] * static_cast<Real>(Patches::steps_per_unit));
      bounded[x] = std::bit_cast<float>(0x3f800000 - 8 * (steps + 60801));
    }
    for (int64_t x = 0; x < width_; ++x) {
      const Real approximation = bounded[x];
      const Real weight = unlikeness[x] > 5 ? 0 : approximation;
      // Zero times a NaN keeps the NaN.
      sums[x] += weight * (own[x + offset] - own[x]) + 0 * std::min<Real>(unlikeness[x], 6);
      weights[x] += weight;
    }
  }

  void write(const vx::Writer<Real>& writer) {
    for (int64_t line = 0; line < height_ * depth_; ++line) {
      const int64_t y = line % height_;
      const int64_t z = line / height_;
      const Real* own = first_ + padded_.offset({0, y, z});
      writer.write(vx::output_index(call_, block_.first[VX_X], block_.first[VX_Y] + y,
                                    block_.first[VX_Z] + z),
                   width_, rows_.data(), [&](Real* results) {
                     for (int64_t x = 0; x < width_; ++x) {
                       results[x] = own[x] + sums_[line * width_ + x] / weights_[line * width_ + x];
                     }
                   });
    }
  }

  const vx::Call& call_;
  const Patches& patches_;
  const Padded& padded_;
  vx::Block block_;
  /// The block's first voxel in the padded copy.
  const Real* first_;
  int64_t width_ = block_.length(VX_X);
  int64_t height_ = block_.length(VX_Y);
  int64_t depth_ = block_.length(VX_Z);
  std::vector<Real> squares_ = std::vector<Real>(width_ + patches_.taps(VX_X) - 1);
  std::vector<Real> rows_ = std::vector<Real>(width_ * (height_ + patches_.taps(VX_Y)));
  std::vector<Real> planes_ = std::vector<Real>(width_ * height_ * (depth_ + patches_.taps(VX_Z)));
  std::vector<Real> sums_ = std::vector<Real>(width_ * height_ * depth_);
  std::vector<Real> weights_ = sums_;
};

}  // namespace

void patch_means_on_host(const vx::Call& call, const Patches& patches, const Padded& padded) {
  (call.output().type == VX_FLOAT32 ? BlockMeans<float>::run : BlockMeans<double>::run)(
      call, patches, padded);
}

}  // namespace filters
