// Transforms along one axis in a single pass over a device's memory.
#pragma once

#include "field.hpp"

namespace fourier {

/// The length's prime factors are 2, 3 and 5. Lines past the first `filled_lines` are zero. False
/// if a line is too long for shared memory.
bool transform_whole_lines(const vx::Call& call, Field& field, int axis, int64_t filled_lines,
                           const Field& roots);

}  // namespace fourier
