// For native filters: blocks of a tile for threads, and rows that suit the caches.
#pragma once

#include <memory>

#include <voxloom/sdk/call.hpp>

namespace vx {

/// Rows that start on cache lines, an odd number of lines apart so that they use all cache sets.
/// They are not cleared.
template <class T>
class Rows {
 public:
  Rows(int64_t count, int64_t length)
      : pitch_((divide_up(length, line) | 1) * line),
        memory_(std::make_unique_for_overwrite<T[]>(count * pitch_ + line)),
        first_(memory_.get() + -reinterpret_cast<uintptr_t>(memory_.get()) % 64 / sizeof(T)) {}

  T* operator[](int64_t row) const { return first_ + row * pitch_; }

 private:
  static constexpr int64_t line = 64 / sizeof(T);

  int64_t pitch_;
  std::unique_ptr<T[]> memory_;
  T* first_;
};

/// A part of a call's region, as ranges of indices from the start of the first input's region.
struct Block {
  std::array<int64_t, 3> first;
  std::array<int64_t, 3> last;

  [[nodiscard]] int64_t length(int axis) const { return last[axis] - first[axis]; }
};

/// The flat index within the output of a voxel that is given as in a Block.
inline int64_t output_index(const Call& call, int64_t x, int64_t y, int64_t z) {
  const vx_region& out = call.region();
  const auto at = [&](int axis, int64_t index) {
    return index + call.input_region().start[axis] - out.start[axis];
  };
  return (at(VX_Z, z) * out.extent[VX_Y] + at(VX_Y, y)) * out.extent[VX_X] + at(VX_X, x);
}

/// Calls `body(block, worker)` on all threads, for blocks of at most `size` that cover the region.
/// If there are too few, blocks are cut further, but to no less than `least`.
template <class Body>
void for_each_block(const Call& call, const std::array<int64_t, 3>& size,
                    const std::array<int64_t, 3>& least, const Body& body) {
  const vx_region& region = call.region();
  const int64_t threads = thread_count(call.host());
  std::array<int64_t, 3> parts{};
  for (int axis = VX_X; axis <= VX_Z; ++axis) {
    parts[axis] = divide_up(region.extent[axis], size[axis]);
  }
  const auto total = [&] { return parts[VX_X] * parts[VX_Y] * parts[VX_Z]; };
  for (const int axis : {VX_Y, VX_Z}) {
    while ((total() < threads || (total() < 8 * threads && total() % threads != 0)) &&
           region.extent[axis] / (parts[axis] + 1) >= least[axis]) {
      ++parts[axis];
    }
  }
  parallel_for(call.host(), total(), [&](int64_t index, int worker) {
    call.progress(static_cast<double>(index) / static_cast<double>(total()));
    Block block{};
    for (int axis = VX_X; axis <= VX_Z; index /= parts[axis++]) {
      const int64_t shift = region.start[axis] - call.input_region().start[axis];
      block.first[axis] = shift + region.extent[axis] * (index % parts[axis]) / parts[axis];
      block.last[axis] = shift + region.extent[axis] * (index % parts[axis] + 1) / parts[axis];
    }
    body(block, worker);
  });
}

}  // namespace vx
