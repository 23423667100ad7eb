// A loop for each instruction and type, in the widest vectors that the processor has.
#pragma once

#include <voxloom/abi/evaluator.h>

namespace cpu {

/// The result overlaps no operand. An element's result does not depend on its place in the loop.
using Primitive = void (*)(const void* a, const void* b, const void* c, void* result,
                           int64_t count);

/// Null if there is none.
Primitive find_primitive(const vx_instruction& instruction, vx_type first_operand);
/// For the float functions that take more than an instruction or two.
Primitive find_math_primitive(const vx_instruction& instruction);

/// One of Highway's targets.
int64_t vector_target();

}  // namespace cpu
