#include "downsample.hpp"

namespace zarr {
namespace {

/// A missing neighbour repeats the voxel beside it, which changes neither a mean nor a mode.
template <class T>
using Block = std::array<T, 8>;

template <class T>
T mean_of(const Block<T>& block) {
  if constexpr (std::is_floating_point_v<T>) {
    double sum = 0;
    for (const T value : block) {
      sum += 0.125 * value;
    }
    return static_cast<T>(sum);
  } else {
    // Eighths and remainders are summed apart, so that nothing overflows.
    std::conditional_t<sizeof(T) < 4, int, T> eighths = 0;
    int remainders = 0;
    for (const T value : block) {
      eighths += value >> 3;
      remainders += static_cast<int>(value & 7);
    }
    eighths += remainders >> 3;
    const int half_to_even = ((remainders & 7) + 3 + static_cast<int>(eighths & 1)) >> 3;
    return static_cast<T>(eighths + half_to_even);
  }
}

/// A tie goes to the first value that is not zero, so that thin objects last.
template <class T>
T mode_of(const Block<T>& block) {
  T best = block[0];
  int64_t best_score = 0;
  for (const T value : block) {
    const int64_t count = std::ranges::count(block, value);
    if (count > 4) {
      return value;
    }
    if (const int64_t score = 2 * count + (value != 0 ? 1 : 0); score > best_score) {
      best = value;
      best_score = score;
    }
  }
  return best;
}

template <class T, class Reduce>
void reduce_blocks(const Source& finer, const PerAxis& steps, T* pixels, const vx_region& box,
                   const Reduce& reduce) {
  const auto* values = reinterpret_cast<const T*>(finer.data);
  const int64_t* extent = finer.box.extent;
  // The offset of a block's second voxel along an axis.
  const auto next = [&](int axis, int64_t at) {
    return steps[axis] == 2 && at + 1 < extent[axis] ? finer.strides[axis] : 0;
  };
  for (int64_t z = 0; z < extent[VX_Z]; z += steps[VX_Z]) {
    for (int64_t y = 0; y < extent[VX_Y]; y += steps[VX_Y]) {
      const T* a = values + z * finer.strides[VX_Z] + y * finer.strides[VX_Y];
      const T* b = a + next(VX_Y, y);
      const T* c = a + next(VX_Z, z);
      const T* d = c + next(VX_Y, y);
      T* row = pixels + (z / steps[VX_Z] * box.extent[VX_Y] + y / steps[VX_Y]) * box.extent[VX_X];
      for (int64_t x = 0; x < extent[VX_X]; x += steps[VX_X]) {
        const int64_t last = x + next(VX_X, x);
        *row++ = reduce(Block<T>{a[x], a[last], b[x], b[last], c[x], c[last], d[x], d[last]});
      }
    }
  }
}

}  // namespace

void downsample(const Source& finer, const PerAxis& steps, Downsampling method, vx_type type,
                char* pixels, const vx_region& box) {
  vx::with_type(type, [&]<class T>(T) {
    const auto with = [&](const auto& reduce) {
      reduce_blocks(finer, steps, reinterpret_cast<T*>(pixels), box, reduce);
    };
    switch (method) {
      case Downsampling::mean: return with([](const Block<T>& block) { return mean_of(block); });
      case Downsampling::mode: return with([](const Block<T>& block) { return mode_of(block); });
      case Downsampling::nearest: return with([](const Block<T>& block) { return block[0]; });
    }
  });
}

}  // namespace zarr
