// Where the voxels of a resampled axis lie in the input, and their weights. All come from indices
// in the whole image, in double precision, so neither the tile nor the device changes them.
#pragma once

#include <voxloom/sdk/operation.hpp>

namespace geometry {

enum class Interpolation { nearest, linear, cubic };

vx::Parameter interpolation_parameter();
Interpolation interpolation_of(const vx::Step& step);
vx_type sampled_type(const vx::Step& step);

/// The precision that a result of the type must have.
constexpr int digits_of(vx_type type) { return type == VX_FLOAT32 ? 6 : 12; }

/// The filter that turns voxels into the coefficients of their cubic B-spline, cut to that
/// precision: how far it reaches, and its weight at a distance.
int64_t prefilter_radius(int digits);
double prefilter_weight(int64_t apart);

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
