// Where the voxels of a resampled axis lie in the input, and their weights. All come from indices
// in the whole image, in double precision, so neither the tile nor the device changes them.
#pragma once

#include <cstdint>
#include <vector>

namespace geometry {

enum class Interpolation { nearest, linear, cubic };

class Sampling {
 public:
  /// `ratio` is the new spacing over the old. `digits` is the precision that the result must have.
  Sampling(double ratio, Interpolation interpolation, int digits);

  [[nodiscard]] bool is_identity() const { return ratio_ == 1; }
  [[nodiscard]] int64_t taps() const { return taps_; }
  /// The first input voxel of an output voxel's taps. It may lie outside the image.
  [[nodiscard]] int64_t first(int64_t index) const;
  [[nodiscard]] double weight(int64_t index, int64_t tap) const;

 private:
  [[nodiscard]] double place(int64_t index) const;

  double ratio_;
  int64_t taps_ = 1;
};

}  // namespace geometry
