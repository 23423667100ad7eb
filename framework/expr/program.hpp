// Expressions as typed instruction lists.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <voxloom/abi/evaluator.h>
#include <voxloom/abi/image.h>

namespace voxloom::host {

/// An index into a graph's values.
using ValueId = int;

using Offset = std::array<int64_t, 3>;

/// What a VX_OP_LOAD reads.
struct Operand {
  enum class Form {
    image,
    scalar,
    coordinate,  ///< the voxel's index along the axis `value`
    result       ///< what the kernel stores, in a program that is fused into that store
  };

  Form form;
  vx_type type;
  ValueId value = 0;
  Offset offset{};
  uint32_t border = VX_BORDER_NEAREST;

  [[nodiscard]] bool is_value() const { return form == Form::image || form == Form::scalar; }
  [[nodiscard]] bool is_shifted() const { return offset != Offset{}; }
  bool operator==(const Operand&) const = default;
};

/// The last instruction is the result, and every instruction and operand contributes to it.
struct Program {
  std::vector<Operand> operands;
  std::vector<vx_instruction> instructions;

  [[nodiscard]] vx_type type() const { return instructions.back().type; }
  /// Whether the result is its one operand, as it lies in memory.
  [[nodiscard]] bool is_plain() const;
  [[nodiscard]] bool has_neighbours() const;
  [[nodiscard]] bool uses(vx_type type) const;
};

int operand_count(uint32_t opcode);
const char* opcode_name(uint32_t opcode);

/// Emits each distinct instruction once. Its functions give the index of an instruction.
class ProgramBuilder {
 public:
  /// Gives the instruction that stands for an operand of an inlined program.
  using Replace = std::function<uint32_t(const Operand&)>;

  uint32_t load(const Operand& operand);
  uint32_t constant(const vx_scalar& value);
  uint32_t cast(uint32_t value, vx_type type);
  uint32_t emit(uint32_t opcode, vx_type type, const std::array<uint32_t, 3>& operands,
                uint32_t flags = 0);
  uint32_t inline_program(const Program& program, const Replace& replace);

  [[nodiscard]] const vx_instruction& at(uint32_t index) const { return all_.instructions[index]; }
  [[nodiscard]] size_t size() const { return all_.instructions.size(); }
  [[nodiscard]] Program finish(uint32_t result) const;

 private:
  uint32_t add(const vx_instruction& instruction);

  Program all_;
  std::map<std::array<uint64_t, 7>, uint32_t> known_;
};

Program plain_program(const Operand& operand);
Program with_cast(const Program& program, vx_type type);
/// `program`, with `producer` computed in the place of its loads of `value`, none of them shifted.
Program with_producer(const Program& program, ValueId value, const Program& producer);
Program with_operands(const Program& program, const std::function<Operand(Operand)>& change);

/// A line for each instruction. Two programs with one text give one result.
std::string program_text(const Program& program, const std::function<std::string(ValueId)>& name);
std::string number_text(const vx_scalar& number);

}  // namespace voxloom::host
