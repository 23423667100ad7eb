#include "plan/fusion_rules.hpp"

#include <voxloom/sdk/image.hpp>

namespace voxloom::host {
namespace {

/// Devices limit a kernel's arguments, and compilers slow down on long ones.
constexpr size_t most_images = 16;
constexpr size_t most_instructions = 512;
/// A filter may load a voxel several times, and a value with several readers is computed by each.
constexpr int most_cost_in_load = 40;
constexpr int most_cost_to_repeat = 6;

/// Roughly, in additions for each voxel.
int cost_of(const Program& program) {
  int cost = 0;
  for (const vx_instruction& instruction : program.instructions) {
    const uint32_t opcode = instruction.opcode;
    const bool slow = (opcode >= VX_OP_MODULO && opcode <= VX_OP_ATAN2) ||
                      (opcode >= VX_OP_EXP && opcode <= VX_OP_TAN);
    cost += slow ? 16 : operand_count(opcode) > 0 ? 1 : 0;
  }
  return cost;
}

bool reads_neighbours(const Program& program, ValueId value) {
  return std::ranges::any_of(program.operands, [&](const Operand& operand) {
    return operand.is_shifted() && operand.value == value;
  });
}

bool has_coordinates(const Program& program) {
  return std::ranges::count(program.operands, Operand::Form::coordinate, &Operand::form) > 0;
}

bool too_large_together(const Stage& a, const Stage& b) {
  std::set<ValueId> values = a.reads();
  values.merge(b.reads());
  size_t instructions = 0;
  for (const auto* programs : {&a.loads, &a.stores, &b.loads, &b.stores}) {
    for (const Program& program : *programs) {
      instructions += program.instructions.size();
    }
  }
  return values.size() > most_images || instructions > most_instructions;
}

/// An operation that spans channels and time has one flat index into all that it reads.
bool spans_alike(const Plan& plan, const Program& program, ValueId value) {
  const vx_image_info& info = plan.info(value);
  return info.shape[VX_C] * info.shape[VX_T] == 1 ||
         std::ranges::all_of(program.operands, [&](const Operand& operand) {
           return operand.form == Operand::Form::image &&
                  std::ranges::equal(plan.info(operand.value).shape, info.shape);
         });
}

std::string obstacle_to_reader(const Plan& plan, const Stage& stage, const Stage& reader) {
  const Program& program = stage.loads[0];
  const std::string& name = reader.parts.back();
  if (reader.device != stage.device) {
    return fmt::format("{} runs on {}", name, reader.device->id());
  }
  if (!reader.step && reads_neighbours(reader.loads[0], stage.outputs[0])) {
    return fmt::format("{} reads its neighbours", name);
  }
  if (too_large_together(stage, reader)) {
    return fmt::format("with {} it would make too large a kernel", name);
  }
  if (reader.step && (program.has_neighbours() || has_coordinates(program))) {
    return fmt::format("it uses neighbours or indices, which the loads of {} cannot", name);
  }
  if (reader.step && cost_of(program) > most_cost_in_load) {
    return fmt::format("it costs too much to repeat in the loads of {}", name);
  }
  if (reader.has(VX_OPERATION_ALL_AXES) && !spans_alike(plan, program, stage.outputs[0])) {
    return fmt::format("{} spans channels and time points, in which its inputs differ", name);
  }
  return "";
}

}  // namespace

int64_t traffic_of(const Program& program) {
  int64_t bytes = 0;
  for (const Operand& operand : program.operands) {
    bytes += operand.form == Operand::Form::image ? vx::type_bytes(operand.type) : 0;
  }
  return bytes;
}

std::string obstacle_to_readers(const Plan& plan, const Stage& stage) {
  const Program& program = stage.loads[0];
  if (plan.is_output(stage.outputs[0])) {
    return "it is an output";
  }
  const auto& readers = plan.readers(stage.outputs[0]);
  if (readers.size() > 1 && (cost_of(program) > most_cost_to_repeat ||
                             traffic_of(program) > vx::type_bytes(program.type()))) {
    return fmt::format("{} stages read it, and storing it costs less than repeating it",
                       readers.size());
  }
  for (const size_t reader : readers) {
    if (std::string reason = obstacle_to_reader(plan, stage, plan.stages[reader]);
        !reason.empty()) {
      return reason;
    }
  }
  return "";
}

std::string obstacle_to_store(const Plan& plan, const Stage& source, const Stage& stage) {
  const ValueId value = source.outputs[0];
  const std::string& name = stage.parts.front();
  if (source.outputs.size() > 1) {
    return "it has several results";
  }
  if (plan.is_output(value)) {
    return "it is an output";
  }
  if (const size_t readers = plan.readers(value).size(); readers > 1) {
    return fmt::format("{} stages read it", readers);
  }
  if (source.device != stage.device) {
    return fmt::format("{} runs on {}", name, stage.device->id());
  }
  if (stage.loads[0].has_neighbours()) {
    return fmt::format("{} reads neighbours", name);
  }
  if (!std::ranges::equal(plan.info(value).shape, plan.info(stage.outputs[0]).shape) ||
      (source.has(VX_OPERATION_ALL_AXES) && !spans_alike(plan, stage.loads[0], value))) {
    return fmt::format("{} broadcasts over channels or time points", name);
  }
  return too_large_together(source, stage)
             ? fmt::format("with {} it would make too large a kernel", name)
             : "";
}

}  // namespace voxloom::host
