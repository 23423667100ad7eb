#include "expr/program.hpp"

#include <algorithm>

#include <fmt/format.h>

#include <voxloom/sdk/image.hpp>

namespace voxloom::host {
namespace {

struct Opcode {
  const char* name;
  int operands;
};

const Opcode& opcode_facts(uint32_t opcode) {
  static const std::map<uint32_t, Opcode> facts = {
      {VX_OP_LOAD, {"load", 0}},         {VX_OP_CONSTANT, {"constant", 0}},
      {VX_OP_CAST, {"cast", 1}},         {VX_OP_SELECT, {"select", 3}},
      {VX_OP_MIN, {"min", 2}},           {VX_OP_MAX, {"max", 2}},
      {VX_OP_LESS, {"less", 2}},         {VX_OP_LESS_EQUAL, {"less_equal", 2}},
      {VX_OP_EQUAL, {"equal", 2}},       {VX_OP_NOT_EQUAL, {"not_equal", 2}},
      {VX_OP_AND, {"and", 2}},           {VX_OP_OR, {"or", 2}},
      {VX_OP_ADD, {"add", 2}},           {VX_OP_SUBTRACT, {"subtract", 2}},
      {VX_OP_MULTIPLY, {"multiply", 2}}, {VX_OP_DIVIDE, {"divide", 2}},
      {VX_OP_MODULO, {"modulo", 2}},     {VX_OP_POWER, {"pow", 2}},
      {VX_OP_ATAN2, {"atan2", 2}},       {VX_OP_NEGATE, {"negate", 1}},
      {VX_OP_ABS, {"abs", 1}},           {VX_OP_SQRT, {"sqrt", 1}},
      {VX_OP_EXP, {"exp", 1}},           {VX_OP_LOG, {"log", 1}},
      {VX_OP_SIN, {"sin", 1}},           {VX_OP_COS, {"cos", 1}},
      {VX_OP_TAN, {"tan", 1}},           {VX_OP_FLOOR, {"floor", 1}},
      {VX_OP_CEIL, {"ceil", 1}},         {VX_OP_ROUND, {"round", 1}}};
  return facts.at(opcode);
}

std::string operand_text(const Operand& operand, const std::function<std::string(ValueId)>& name) {
  if (operand.form == Operand::Form::result) {
    return "the kernel's result";
  }
  if (operand.form == Operand::Form::coordinate) {
    return fmt::format("index {}", vx::axis_letters[operand.value]);
  }
  if (!operand.is_shifted()) {
    return name(operand.value);
  }
  constexpr std::array borders = {"nearest", "reflect", "mirror", "wrap", "constant"};
  return fmt::format("{}[{}] {}", name(operand.value), fmt::join(operand.offset, ","),
                     borders.at(operand.border));
}

}  // namespace

int operand_count(uint32_t opcode) { return opcode_facts(opcode).operands; }
const char* opcode_name(uint32_t opcode) { return opcode_facts(opcode).name; }

bool Program::is_plain() const {
  return instructions.size() == 1 && operands.size() == 1 && !operands[0].is_shifted() &&
         (operands[0].form == Operand::Form::image || operands[0].form == Operand::Form::result);
}

bool Program::has_neighbours() const { return std::ranges::any_of(operands, &Operand::is_shifted); }

bool Program::uses(vx_type type) const {
  return std::ranges::count(instructions, type, &vx_instruction::type) > 0;
}

uint32_t ProgramBuilder::add(const vx_instruction& instruction) {
  const std::array<uint64_t, 7> key = {instruction.opcode,       instruction.type,
                                       instruction.flags,        instruction.operands[0],
                                       instruction.operands[1],  instruction.operands[2],
                                       instruction.constant.as.u};
  const auto [entry, is_new] = known_.try_emplace(key, size());
  if (is_new) {
    all_.instructions.push_back(instruction);
  }
  return entry->second;
}

uint32_t ProgramBuilder::emit(uint32_t opcode, vx_type type,
                              const std::array<uint32_t, 3>& operands, uint32_t flags) {
  return add(
      {sizeof(vx_instruction), opcode, type, flags, {operands[0], operands[1], operands[2]}, {}});
}

uint32_t ProgramBuilder::load(const Operand& operand) {
  const uint32_t index = std::ranges::find(all_.operands, operand) - all_.operands.begin();
  if (index == all_.operands.size()) {
    all_.operands.push_back(operand);
  }
  return emit(VX_OP_LOAD, operand.type, {index});
}

uint32_t ProgramBuilder::constant(const vx_scalar& value) {
  return add({sizeof(vx_instruction), VX_OP_CONSTANT, value.type, 0, {}, value});
}

uint32_t ProgramBuilder::cast(uint32_t value, vx_type type) {
  if (at(value).type == type) {
    return value;
  }
  if (at(value).opcode == VX_OP_CONSTANT) {
    return constant(vx::converted(at(value).constant, type));
  }
  return emit(VX_OP_CAST, type, {value});
}

uint32_t ProgramBuilder::inline_program(const Program& program, const Replace& replace) {
  std::vector<uint32_t> moved;
  for (vx_instruction instruction : program.instructions) {
    for (int index = 0; index < operand_count(instruction.opcode); ++index) {
      instruction.operands[index] = moved[instruction.operands[index]];
    }
    moved.push_back(instruction.opcode == VX_OP_LOAD
                        ? replace(program.operands[instruction.operands[0]])
                        : add(instruction));
  }
  return moved.back();
}

Program ProgramBuilder::finish(uint32_t result) const {
  std::vector<bool> needed(result + 1);
  needed[result] = true;
  for (int64_t index = result; index >= 0; --index) {
    for (int operand = 0; needed[index] && operand < operand_count(at(index).opcode); ++operand) {
      needed[at(index).operands[operand]] = true;
    }
  }
  Program program;
  std::vector<uint32_t> moved(result + 1);
  for (uint32_t index = 0; index <= result; ++index) {
    if (!needed[index]) {
      continue;
    }
    moved[index] = program.instructions.size();
    vx_instruction& instruction = program.instructions.emplace_back(at(index));
    for (int operand = 0; operand < operand_count(instruction.opcode); ++operand) {
      instruction.operands[operand] = moved[instruction.operands[operand]];
    }
    if (instruction.opcode == VX_OP_LOAD) {
      program.operands.push_back(all_.operands[instruction.operands[0]]);
      instruction.operands[0] = program.operands.size() - 1;
    }
  }
  return program;
}

Program plain_program(const Operand& operand) {
  ProgramBuilder builder;
  return builder.finish(builder.load(operand));
}

Program with_cast(const Program& program, vx_type type) {
  if (program.type() == type) {
    return program;
  }
  ProgramBuilder builder;
  const auto same = [&](const Operand& operand) { return builder.load(operand); };
  return builder.finish(builder.cast(builder.inline_program(program, same), type));
}

Program with_producer(const Program& program, ValueId value, const Program& producer) {
  ProgramBuilder builder;
  const auto same = [&](const Operand& operand) { return builder.load(operand); };
  return builder.finish(builder.inline_program(program, [&](const Operand& operand) {
    const bool replaced = operand.is_value() && operand.value == value;
    return replaced ? builder.inline_program(producer, same) : same(operand);
  }));
}

Program with_operands(const Program& program, const std::function<Operand(Operand)>& change) {
  ProgramBuilder builder;
  return builder.finish(builder.inline_program(
      program, [&](const Operand& operand) { return builder.load(change(operand)); }));
}

std::string number_text(const vx_scalar& number) {
  return vx::with_type(number.type,
                       [&]<class T>(T) { return fmt::format("{}", +vx::value_of<T>(number)); });
}

std::string program_text(const Program& program, const std::function<std::string(ValueId)>& name) {
  std::string text;
  for (size_t index = 0; index < program.instructions.size(); ++index) {
    const vx_instruction& instruction = program.instructions[index];
    text += fmt::format("%{} = {} {}{}", index, vx::type_name(instruction.type),
                        instruction.flags != 0 ? "fast " : "", opcode_name(instruction.opcode));
    if (instruction.opcode == VX_OP_LOAD) {
      text += " " + operand_text(program.operands[instruction.operands[0]], name);
    } else if (instruction.opcode == VX_OP_CONSTANT) {
      text += " " + number_text(instruction.constant);
    }
    for (int operand = 0; operand < operand_count(instruction.opcode); ++operand) {
      text += fmt::format(" %{}", instruction.operands[operand]);
    }
    text += '\n';
  }
  return text;
}

}  // namespace voxloom::host
