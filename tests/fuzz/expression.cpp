// Expressions. The first part is the code, and each other one a function, under its heading.
#include <voxloom/sdk/image.hpp>

#include "expr/compiler.hpp"
#include "expr/dialect.hpp"
#include "harness.hpp"

namespace {

using namespace voxloom::host;

Node node_of(std::string_view text) {
  return scalar_node(std::string(text), start_of("code", std::string(text)));
}

/// An image of each type, named "a" to "j", a scalar "s" and a table "t".
Symbols symbols() {
  Symbols all = {{"s", {0, VX_VALUE_SCALAR, vx::blank_info(VX_FLOAT64)}},
                 {"t", {0, VX_VALUE_TABLE}}};
  for (vx_type type = VX_UINT8; type <= VX_FLOAT64; ++type) {
    vx_image_info info = vx::blank_info(type);
    vx::set_axis(info, VX_Y, 5);
    all[{static_cast<char>('a' + type - VX_UINT8)}] = {static_cast<ValueId>(type), VX_VALUE_IMAGE,
                                                       info};
  }
  return all;
}

void check_program(const Program& program) {
  for (size_t index = 0; index < program.instructions.size(); ++index) {
    const vx_instruction& instruction = program.instructions[index];
    fuzz::require(vx::is_type(instruction.type), "each instruction has a type");
    for (int operand = 0; operand < operand_count(instruction.opcode); ++operand) {
      fuzz::require(instruction.operands[operand] < index, "operands come before their use");
    }
  }
  const auto name = [](auto value) { return std::to_string(value); };
  program_text(program, name);
  dialect_statements(program, {name, number_text});
}

}  // namespace

void fuzz::try_input(std::string_view input) {
  static const Symbols known = symbols();
  const std::vector<Part> parts = parts_of(input);
  accepts([&] {
    Node section{Node::Form::map};
    for (size_t index = 1; index < parts.size(); ++index) {
      section.set(node_of(parts[index].name), node_of(parts[index].bytes));
    }
    const Functions functions = parse_functions(section);
    const auto parameter = [](const std::string& name, const Position&) {
      return vx::scalar(static_cast<double>(name.size()) / 2);
    };
    const Syntax code = parse_code(node_of(parts.empty() ? input : parts[0].bytes));
    check_program(compile_code(code, {known, functions, parameter, 5}).program);
  });
}
