// Writes instructions in the kernel dialect.
#pragma once

#include "expr/program.hpp"

namespace voxloom::host {

/// The type in which a kernel holds a pixel: 8- and 16-bit integers widen to 32 bits.
vx_type register_type(vx_type type);
/// That type's name in the dialect.
const char* dialect_type(vx_type type);

struct DialectNames {
  /// An expression for the value of an operand, by its index.
  std::function<std::string(size_t)> operand;
  /// An expression for a constant, which reaches the kernel as an argument so that another value
  /// needs no other kernel.
  std::function<std::string(const vx_scalar&)> constant;
};

/// A statement for each instruction, and a `return` of the last.
std::string dialect_statements(const Program& program, const DialectNames& names);

}  // namespace voxloom::host
