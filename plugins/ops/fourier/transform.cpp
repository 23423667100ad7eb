#include "transform.hpp"

#include <bit>
#include <numbers>

#include "butterflies.kernel.h"
#include "modulate.kernel.h"
#include "whole_lines.hpp"

namespace fourier {
namespace {

/// Nothing if the length has a larger prime factor. butterflies.kernel passes over memory for each
/// radix.
std::optional<std::vector<int>> radices_of(int64_t length, bool native) {
  std::vector<int> radices;
  for (const int radix : {native ? 4 : 8, 4, 2, 3, 5, 7, 11, 13}) {
    for (; length % radix == 0; length /= radix) {
      radices.push_back(radix);
    }
  }
  return length == 1 ? std::optional(radices) : std::nullopt;
}

/// The shape in which an axis is transformed: longer, if that takes a convolution.
Shape working_shape(Shape shape, int axis) {
  if (!radices_of(shape[axis], true)) {
    shape[axis] = fast_length(2 * shape[axis] - 1);
  }
  return shape;
}

/// A line of `magnitude` * exp(2 pi i turns(k)), with zero where `turns` gives nothing.
template <class Turns>
Field line_of(const vx::Call& call, int64_t length, double magnitude, const Turns& turns) {
  Field line = new_field(call, {length, 1, 1});
  const auto upload = [&]<class Real>(Real) {
    std::vector<Real> reals(length);
    std::vector<Real> imaginaries(length);
    for (int64_t index = 0; index < length; ++index) {
      if (const std::optional<double> share = turns(index)) {
        reals[index] = static_cast<Real>(magnitude * std::cos(2 * std::numbers::pi * *share));
        imaginaries[index] = static_cast<Real>(magnitude * std::sin(2 * std::numbers::pi * *share));
      }
    }
    line.reals.upload(std::as_bytes(std::span(reals)));
    line.imaginaries.upload(std::as_bytes(std::span(imaginaries)));
  };
  call.output().type == VX_FLOAT32 ? upload(float{}) : upload(double{});
  return line;
}

bool takes_whole_lines(const vx::Call& call, const Shape& shape, int axis) {
  return !call.native() && shape[axis] > 1 && fast_length(shape[axis]) == shape[axis] &&
         fits_whole_lines(call, shape, axis);
}

/// Lines past the first `filled_lines` are zero.
void by_radices(const vx::Call& call, Field& field, int axis, int64_t filled_lines = INT64_MAX) {
  const int64_t length = field.shape[axis];
  const int64_t lines = std::min(filled_lines, size_of(field.shape) / length);
  const std::vector<int> radices = *radices_of(length, call.native());
  const Field roots = roots_of_unity(call, length);
  if (call.native()) {
    transform_on_host(call, field, axis, lines, radices, roots);
    return;
  }
  if (takes_whole_lines(call, field.shape, axis)) {
    transform_whole_lines(call, field, axis, roots);
    return;
  }
  Field other = new_field(call, field.shape);
  int64_t span = 1;
  for (const int radix : radices) {
    const int64_t count = size_of(field.shape) / radix;
    call.launch(butterflies_kernel, vx::line_grid(count),
                {{"Real", vx::type(call.output().type)},
                 {"RADIX", radix},
                 {"count", count},
                 {"stride", stride_of(field.shape, axis)},
                 {"points", length},
                 {"span", span},
                 {"root_reals", roots.reals},
                 {"root_imaginaries", roots.imaginaries},
                 {"reals", field.reals},
                 {"imaginaries", field.imaginaries},
                 {"new_reals", other.reals},
                 {"new_imaginaries", other.imaginaries}});
    std::swap(field, other);
    span *= radix;
  }
}

/// Multiplies the lines along an axis by `factors`, and gives them a new length.
void modulate(const vx::Call& call, Field& field, int axis, const Field& factors, int64_t length) {
  Shape shape = field.shape;
  shape[axis] = length;
  Field result = new_field(call, shape);
  call.launch(modulate_kernel, vx::line_grid(size_of(shape)),
              {{"Real", vx::type(call.output().type)},
               {"count", size_of(shape)},
               {"stride", stride_of(shape, axis)},
               {"length_in", field.shape[axis]},
               {"length_out", length},
               {"reals", field.reals},
               {"imaginaries", field.imaginaries},
               {"factor_reals", factors.reals},
               {"factor_imaginaries", factors.imaginaries},
               {"new_reals", result.reals},
               {"new_imaginaries", result.imaginaries}});
  std::swap(field, result);
}

/// Exchanging the parts before and after a transform reverses its direction.
void exchange_parts(Field& field) { std::swap(field.reals, field.imaginaries); }

/// As a convolution with a chirp: L. Bluestein, "A linear filtering approach to the computation of
/// discrete Fourier transform", 1970.
void by_chirps(const vx::Call& call, Field& field, int axis, int64_t padded) {
  const int64_t length = field.shape[axis];
  const auto turns = [&](int64_t index) {
    return static_cast<double>(index * index % (2 * length)) / static_cast<double>(2 * length);
  };
  const Field chirp = line_of(call, length, 1, [&](int64_t index) { return -turns(index); });
  Field filter = line_of(call, padded, 1 / static_cast<double>(padded), [&](int64_t index) {
    const int64_t distance = std::min(index, padded - index);
    return distance < length ? std::optional(turns(distance)) : std::nullopt;
  });
  by_radices(call, filter, VX_X);
  modulate(call, field, axis, chirp, padded);
  by_radices(call, field, axis);
  modulate(call, field, axis, filter, padded);
  exchange_parts(field);
  by_radices(call, field, axis);
  exchange_parts(field);
  modulate(call, field, axis, chirp, length);
}

}  // namespace

Field roots_of_unity(const vx::Call& call, int64_t length) {
  return line_of(call, length, 1, [&](int64_t index) {
    return -static_cast<double>(index) / static_cast<double>(length);
  });
}

void transform(const vx::Call& call, Field& field) {
  const Shape shape = field.shape;
  transform_padded(call, field, shape, shape);
}

Shape held_shape(const vx::Call& call, const Shape& filled, const Shape& shape) {
  Shape held{};
  for (int axis = VX_X; axis <= VX_Z; ++axis) {
    held[axis] = takes_whole_lines(call, shape, axis) ? filled[axis] : shape[axis];
  }
  return held;
}

void transform_padded(const vx::Call& call, Field& field, const Shape& filled, const Shape& shape) {
  const Shape filled_lines = {(filled[VX_Z] - 1) * shape[VX_Y] + filled[VX_Y],
                              filled[VX_Z] * shape[VX_X], stride_of(shape, VX_Z)};
  for (int axis = VX_X; axis <= VX_Z; ++axis) {
    call.progress(0);
    const int64_t padded = working_shape(shape, axis)[axis];
    if (field.shape[axis] < shape[axis]) {
      transform_whole_lines(call, field, axis, roots_of_unity(call, shape[axis]));
    } else if (padded > shape[axis]) {
      by_chirps(call, field, axis, padded);
    } else if (padded > 1) {
      by_radices(call, field, axis, filled_lines[axis]);
    }
  }
}

void transform_back(const vx::Call& call, Field& field) {
  exchange_parts(field);
  transform(call, field);
  exchange_parts(field);
}

int64_t fast_length(int64_t length) {
  int64_t best = INT64_MAX;
  for (int64_t fives = 1; fives < 5 * length; fives *= 5) {
    for (int64_t odd = fives; odd < 5 * length; odd *= 3) {
      best = std::min<int64_t>(best, odd * std::bit_ceil<uint64_t>(vx::divide_up(length, odd)));
    }
  }
  return best;
}

int64_t transform_bytes(const Shape& shape, vx_type type, const vx_device_info& device) {
  const bool native = (device.flags & VX_DEVICE_NATIVE) != 0;
  int64_t most = 0;
  for (int axis = VX_X; axis <= VX_Z; ++axis) {
    const Shape working = working_shape(shape, axis);
    const int64_t points = working != shape
                               ? 2 * size_of(working) - size_of(shape) + 3 * working[axis]
                               : (native ? 0 : size_of(shape)) + shape[axis];
    most = std::max(most, 2 * points * vx::type_bytes(type) +
                              (native ? host_bytes(working, axis, type, device.compute_units) : 0));
  }
  return most;
}

}  // namespace fourier
