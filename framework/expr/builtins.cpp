#include "expr/builtins.hpp"

#include <numbers>

#include <voxloom/sdk/types.hpp>

namespace voxloom::host {
namespace {

using Arguments = std::span<const Term>;
using Builtins = std::map<std::string, Builtin>;

Builtin arithmetic(uint32_t opcode) {
  const size_t count = operand_count(opcode);
  return {count, count, [=](Terms& terms, Arguments in) { return terms.arithmetic(opcode, in); }};
}

Builtin comparison(uint32_t opcode, bool swapped = false) {
  return {2, 2, [=](Terms& terms, Arguments in) {
            return terms.compare(opcode, in[swapped ? 1 : 0], in[swapped ? 0 : 1]);
          }};
}

Builtin logic(uint32_t opcode) {
  return {2, 2, [=](Terms& terms, Arguments in) { return terms.logic(opcode, in[0], in[1]); }};
}

Builtin extreme(uint32_t opcode) {
  return {2, std::numeric_limits<size_t>::max(), [=](Terms& terms, Arguments in) {
            Term result = in[0];
            for (const Term& other : in.subspan(1)) {
              result = terms.extreme(opcode, result, other);
            }
            return result;
          }};
}

Term minus(Terms& terms, Arguments in) {
  return terms.arithmetic(in.size() == 1 ? VX_OP_NEGATE : VX_OP_SUBTRACT, in);
}

Term negation(Terms& terms, Arguments in) { return terms.compare(VX_OP_EQUAL, in[0], {0}); }

Term is_nan(Terms& terms, Arguments in) { return terms.compare(VX_OP_NOT_EQUAL, in[0], in[0]); }

Term where(Terms& terms, Arguments in) { return terms.select(in[0], in[1], in[2]); }

Term clamp(Terms& terms, Arguments in) {
  return terms.extreme(VX_OP_MIN, terms.extreme(VX_OP_MAX, in[0], in[1]), in[2]);
}

const Builtins& operators() {
  static const Builtins all = {{"+", arithmetic(VX_OP_ADD)},
                               {"-", {1, 2, minus}},
                               {"*", arithmetic(VX_OP_MULTIPLY)},
                               {"/", arithmetic(VX_OP_DIVIDE)},
                               {"%", arithmetic(VX_OP_MODULO)},
                               {"**", arithmetic(VX_OP_POWER)},
                               {"<", comparison(VX_OP_LESS)},
                               {"<=", comparison(VX_OP_LESS_EQUAL)},
                               {">", comparison(VX_OP_LESS, true)},
                               {">=", comparison(VX_OP_LESS_EQUAL, true)},
                               {"==", comparison(VX_OP_EQUAL)},
                               {"!=", comparison(VX_OP_NOT_EQUAL)},
                               {"and", logic(VX_OP_AND)},
                               {"or", logic(VX_OP_OR)},
                               {"not", {1, 1, negation}}};
  return all;
}

const Builtins& functions() {
  static const Builtins all = [] {
    Builtins list = {{"where", {3, 3, where}},
                     {"clamp", {3, 3, clamp}},
                     {"isnan", {1, 1, is_nan}},
                     {"min", extreme(VX_OP_MIN)},
                     {"max", extreme(VX_OP_MAX)}};
    for (const uint32_t opcode : {VX_OP_ABS, VX_OP_SQRT, VX_OP_EXP, VX_OP_LOG, VX_OP_SIN, VX_OP_COS,
                                  VX_OP_TAN, VX_OP_ATAN2, VX_OP_FLOOR, VX_OP_CEIL, VX_OP_ROUND}) {
      list[opcode_name(opcode)] = arithmetic(opcode);
    }
    for (vx_type type = VX_UINT8; type <= VX_FLOAT64; ++type) {
      list[vx::type_name(type)] = {
          1, 1, [type](Terms& terms, Arguments in) { return terms.cast(in[0], type); }};
    }
    return list;
  }();
  return all;
}

}  // namespace

const Builtin* find_builtin(const std::string& name) {
  for (const Builtins* list : {&operators(), &functions()}) {
    if (const auto found = list->find(name); found != list->end()) {
      return &found->second;
    }
  }
  return nullptr;
}

Names builtin_function_names() { return keys_of(functions()); }

std::optional<Literal> named_constant(std::string_view name) {
  static const std::map<std::string_view, double> constants = {
      {"pi", std::numbers::pi},
      {"inf", std::numeric_limits<double>::infinity()},
      {"nan", std::numeric_limits<double>::quiet_NaN()},
      {"true", 1},
      {"false", 0}};
  const auto found = constants.find(name);
  return found == constants.end() ? std::nullopt : std::optional<Literal>(found->second);
}

}  // namespace voxloom::host
