// The expression language's types: which instructions each operator becomes. Nothing wraps:
// arithmetic is done in a float type, and comparing and selecting are exact.
#pragma once

#include <span>

#include "expr/program.hpp"

namespace voxloom::host {

/// Holds every 64-bit integer and every float64.
using Literal = long double;

Literal literal_of(const vx_scalar& number);

/// A value in an expression. A literal has no type of its own, and takes that of what it meets.
struct Term {
  std::optional<Literal> literal{};
  uint32_t instruction = 0;
  /// An integer that float32 holds exactly, whatever its type.
  bool small = false;
  /// Known to be 0 or 1.
  bool truth = false;
};

class Terms {
 public:
  Terms(ProgramBuilder& builder, bool fast_math) : builder_(builder), fast_math_(fast_math) {}

  /// For the opcodes that take floats only.
  Term arithmetic(uint32_t opcode, std::span<const Term> operands);
  /// For the four comparisons.
  Term compare(uint32_t opcode, const Term& a, const Term& b);
  /// For VX_OP_AND and VX_OP_OR.
  Term logic(uint32_t opcode, const Term& a, const Term& b);
  /// For VX_OP_MIN and VX_OP_MAX.
  Term extreme(uint32_t opcode, const Term& a, const Term& b);
  Term select(const Term& condition, const Term& a, const Term& b);
  Term cast(const Term& term, vx_type type) { return {.instruction = as(term, type)}; }

  /// A literal on its own gets the smallest type that holds it, or float32 for a fraction.
  [[nodiscard]] vx_type type_of(const Term& term) const;
  uint32_t as(const Term& term, vx_type type);

 private:
  [[nodiscard]] vx_type real_type_of(const Term& term) const;
  [[nodiscard]] vx_type common_type(const Term& a, const Term& b) const;
  Term truth_of(const Term& term);
  Term comparison(uint32_t opcode, const Term& a, const Term& b, vx_type type);
  Term compare_with_literal(uint32_t opcode, const Term& a, const Term& b);
  Term compare_mixed_signs(uint32_t opcode, const Term& a, const Term& b);

  ProgramBuilder& builder_;
  bool fast_math_;
};

}  // namespace voxloom::host
