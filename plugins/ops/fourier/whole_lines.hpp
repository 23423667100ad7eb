// Transforms along one axis in a single pass over a device's memory.
#pragma once

#include "field.hpp"

namespace fourier {

/// Whether the lines, whose length has the prime factors 2, 3 and 5, fit in shared memory.
bool fits_whole_lines(const vx::Call& call, const Shape& shape, int axis);

/// Zeros bring the lines to the length of `roots`, at which they must fit.
void transform_whole_lines(const vx::Call& call, Field& field, int axis, const Field& roots);

}  // namespace fourier
