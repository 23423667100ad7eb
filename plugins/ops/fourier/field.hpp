// Arrays of real and complex numbers on a call's device, in the type of its output.
#pragma once

#include <voxloom/sdk/operation.hpp>

#include "embed_modes.kernel"

namespace fourier {

using Shape = std::array<int64_t, 3>;
using Reals = vx::Scratch<std::byte>;

inline Shape shape_of(const vx_region& region) {
  return {region.extent[VX_X], region.extent[VX_Y], region.extent[VX_Z]};
}
inline int64_t size_of(const Shape& shape) { return shape[VX_X] * shape[VX_Y] * shape[VX_Z]; }
/// Elements between neighbours along the axis.
inline int64_t stride_of(const Shape& shape, int axis) {
  return (axis > VX_X ? shape[VX_X] : 1) * (axis > VX_Y ? shape[VX_Y] : 1);
}
inline int64_t index_of(const Shape& shape, const Shape& place) {
  return (place[VX_Z] * shape[VX_Y] + place[VX_Y]) * shape[VX_X] + place[VX_X];
}

struct Field {
  Shape shape;
  Reals reals;
  Reals imaginaries;
};

/// Not cleared. Throws if a kernel could not index it.
Reals new_reals(const vx::Call& call, const Shape& shape);
Field new_field(const vx::Call& call, const Shape& shape);
Field real_field(const vx::Call& call, const Shape& shape, Reals reals);

/// A box of one volume of an input.
struct Source {
  uint32_t input = 0;
  /// Among those of the input's region.
  int64_t volume = 0;
  /// From the start of the input's region. Outside that region, `border` applies.
  Shape start{};
  Shape size{};
  uint32_t border = VX_BORDER_CONSTANT;
  /// Between the box's places in the input. Along x it is 1.
  Shape step = {1, 1, 1};
};

Source whole_input(const vx::Call& call, uint32_t input, int64_t volume = 0);

/// An array that starts with the box, and is zero elsewhere. EMBED_FINITE needs a flag.
Reals embedded(const vx::Call& call, const Source& source, const Shape& shape,
               int mode = EMBED_VALUES, const vx::Scratch<uint32_t>* flag = nullptr);

struct Extraction {
  int64_t volume = 0;
  Shape start{};
  double scale = 1;
  /// The places of the volume that are filled. Along x they are all.
  Shape first{};
  Shape step = {1, 1, 1};

  [[nodiscard]] Shape size_in(Shape volume_shape) const {
    for (const int axis : {VX_Y, VX_Z}) {
      volume_shape[axis] = vx::divide_up(volume_shape[axis] - first[axis], step[axis]);
    }
    return volume_shape;
  }
};

/// Fills one volume of the call's region from a box of an array.
void extract(const vx::Call& call, const Reals& reals, const Shape& shape, const Extraction& how);

/// Makes both parts NaN where those of `marks` are above `level`.
void mark(const vx::Call& call, const Field& field, const Field& marks, double level);

/// Multiplies by the conjugate of `other`, after giving both the magnitude 1 wherever they are not
/// zero.
void subtract_phases(const vx::Call& call, const Field& field, const Field& other);

}  // namespace fourier
