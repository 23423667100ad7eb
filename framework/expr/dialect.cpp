#include "expr/dialect.hpp"

#include <fmt/core.h>

#include <voxloom/sdk/types.hpp>

namespace voxloom::host {
namespace {

std::string converted(vx_type type, const std::string& value) {
  return fmt::format("VX_CAST({}, {})", dialect_type(type), value);
}

/// The low bits of `bits`, as a literal of an integer type.
std::string integer_literal(vx_type type, uint64_t bits) {
  const auto low = static_cast<uint32_t>(bits);
  return converted(type, vx::type_bytes(type) == 8
                             ? fmt::format("vx_join({}u, {}u)", bits >> 32, low)
                             : fmt::format("{}u", low));
}

int value_bits(vx_type type) { return 8 * vx::type_bytes(type) - (vx::is_signed(type) ? 1 : 0); }
uint64_t highest(vx_type type) { return ~uint64_t{0} >> (64 - value_bits(type)); }
uint64_t lowest(vx_type type) { return vx::is_signed(type) ? ~highest(type) : 0; }

std::string float_to_integer(vx_type from, vx_type to, const std::string& value) {
  // The ends are powers of two, which every float type holds.
  const double end = std::ldexp(1.0, value_bits(to));
  const auto bound = [&](double number) { return converted(from, fmt::format("{:.1f}f", number)); };
  const std::string rounded = fmt::format("vx_round({})", value);
  return fmt::format("vx_isnan({}) ? {} : {} >= {} ? {} : {} <= {} ? {} : {}", value,
                     integer_literal(to, 0), rounded, bound(end), integer_literal(to, highest(to)),
                     rounded, bound(vx::is_signed(to) ? -end : 0), integer_literal(to, lowest(to)),
                     converted(to, rounded));
}

std::string cast_text(vx_type from, vx_type to, std::string value) {
  if (vx::is_float(to)) {
    return converted(to, value);
  }
  if (vx::is_float(from)) {
    return float_to_integer(from, to, value);
  }
  if (highest(to) < highest(from)) {
    value = fmt::format("min({}, {})", value, integer_literal(from, highest(to)));
  }
  if (static_cast<int64_t>(lowest(to)) > static_cast<int64_t>(lowest(from))) {
    value = fmt::format("max({}, {})", value, integer_literal(from, lowest(to)));
  }
  return converted(to, value);
}

std::string call_text(const vx_instruction& instruction, const std::string& arguments) {
  const uint32_t opcode = instruction.opcode;
  const bool has_fast_form =
      opcode == VX_OP_DIVIDE || (opcode >= VX_OP_SQRT && opcode <= VX_OP_COS);
  const bool fast = instruction.flags != 0 && instruction.type == VX_FLOAT32 && has_fast_form;
  return fmt::format("vx_{}{}({})", fast ? "fast_" : "", opcode_name(opcode), arguments);
}

std::string extreme_text(const vx_instruction& instruction, const vx_instruction& second,
                         const std::string& a, const std::string& b) {
  const bool least = instruction.opcode == VX_OP_MIN;
  if (!vx::is_float(instruction.type)) {
    return fmt::format("{}({}, {})", least ? "min" : "max", a, b);
  }
  if (second.opcode == VX_OP_CONSTANT && !std::isnan(vx::value_of<double>(second.constant))) {
    return fmt::format("{0} {2} {1} ? {1} : {0}", a, b, least ? ">=" : "<=");
  }
  return fmt::format("VX_FLOAT_{}({}, {})", least ? "MIN" : "MAX", a, b);
}

std::string operation_text(const vx_instruction& instruction, const Program& program) {
  const vx_type first_type = program.instructions[instruction.operands[0]].type;
  const std::string a = fmt::format("vx_{}", instruction.operands[0]);
  const std::string b = fmt::format("vx_{}", instruction.operands[1]);
  const auto infix = [&](const char* symbol) { return fmt::format("{} {} {}", a, symbol, b); };
  const auto truth = [&](const char* symbol) { return fmt::format("{} ? 1u : 0u", infix(symbol)); };
  switch (instruction.opcode) {
    case VX_OP_CAST: return cast_text(first_type, instruction.type, a);
    case VX_OP_SELECT: return fmt::format("{} != 0u ? {} : vx_{}", a, b, instruction.operands[2]);
    case VX_OP_MIN:
    case VX_OP_MAX:
      return extreme_text(instruction, program.instructions[instruction.operands[1]], a, b);
    case VX_OP_SQRT:
      // Images are full of zeros, for which an exact root takes a long way round on a GPU.
      return fmt::format("{0} == {1} ? {0} : {2}", a, converted(instruction.type, "0"),
                         call_text(instruction, fmt::format("{} == {} ? {} : {}", a,
                                                            converted(instruction.type, "0"),
                                                            converted(instruction.type, "1"), a)));
    case VX_OP_LESS: return truth("<");
    case VX_OP_LESS_EQUAL: return truth("<=");
    case VX_OP_EQUAL: return truth("==");
    case VX_OP_NOT_EQUAL:
      // Some compilers take `!=` to be false for a NaN.
      return vx::is_float(first_type)
                 ? fmt::format("vx_isnan({0}) || vx_isnan({1}) || {0} != {1} ? 1u : 0u", a, b)
                 : truth("!=");
    case VX_OP_AND: return infix("&");
    case VX_OP_OR: return infix("|");
    case VX_OP_ADD: return infix("+");
    case VX_OP_SUBTRACT: return infix("-");
    case VX_OP_MULTIPLY: return infix("*");
    case VX_OP_NEGATE: return "-" + a;
    case VX_OP_MODULO:
      return fmt::format("vx_{}_modulo({}, {})", dialect_type(instruction.type), a, b);
    case VX_OP_DIVIDE:
      return instruction.flags != 0 && instruction.type == VX_FLOAT32
                 ? call_text(instruction, a + ", " + b)
                 : fmt::format("vx_divide({}, {})", a, b);
    default:
      return call_text(instruction, operand_count(instruction.opcode) == 1 ? a : a + ", " + b);
  }
}

}  // namespace

vx_type register_type(vx_type type) {
  if (vx::type_bytes(type) >= 4) {
    return type;
  }
  return vx::is_signed(type) ? VX_INT32 : VX_UINT32;
}

const char* dialect_type(vx_type type) {
  constexpr std::array names = {"uint", "int", "uint64", "int64", "float", "double"};
  return names.at(register_type(type) - VX_UINT32);
}

std::string dialect_statements(const Program& program, const DialectNames& names) {
  std::string text;
  for (size_t index = 0; index < program.instructions.size(); ++index) {
    const vx_instruction& instruction = program.instructions[index];
    std::string value;
    if (instruction.opcode == VX_OP_LOAD) {
      value = names.operand(instruction.operands[0]);
    } else if (instruction.opcode == VX_OP_CONSTANT) {
      value = names.constant(vx::converted(instruction.constant, register_type(instruction.type)));
    } else {
      value = operation_text(instruction, program);
    }
    const bool exact = vx::is_float(instruction.type) && instruction.flags == 0;
    text += fmt::format("  {}{} vx_{} = {};\n", exact ? "VX_EXACT " : "",
                        dialect_type(instruction.type), index, value);
  }
  return text + fmt::format("  return vx_{};\n", program.instructions.size() - 1);
}

}  // namespace voxloom::host
