// Runs an expression a block at a time, so that all values between its instructions stay in the
// first-level cache.
#pragma once

#include <voxloom/abi/evaluator.h>

namespace cpu {

extern const vx_evaluator evaluator;

}  // namespace cpu
