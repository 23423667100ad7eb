#include <voxloom/sdk/image.hpp>

#include "plan/passes.hpp"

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

/// Bytes that it reads for each voxel.
int64_t traffic_of(const Program& program) {
  int64_t bytes = 0;
  for (const Operand& operand : program.operands) {
    bytes += operand.form == Operand::Form::image ? vx::type_bytes(operand.type) : 0;
  }
  return bytes;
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

Names merged(Names first, const Names& second) {
  for (const std::string& name : second) {
    if (std::ranges::count(first, name) == 0) {
      first.push_back(name);
    }
  }
  return first;
}

void take_over(Stage& stage, const Stage& earlier, const Stage& later) {
  stage.steps = merged(earlier.steps, later.steps);
  stage.parts = merged(earlier.parts, later.parts);
  stage.notes = merged(earlier.notes, later.notes);
  stage.pinned = earlier.pinned || later.pinned;
}

class Fusion {
 public:
  explicit Fusion(Plan& plan) : plan_(plan), stages_(plan.stages) {}

  void run() {
    // Last first, so that branches that meet again have one reader by the time of their source.
    for (size_t index = stages_.size(); index-- > 0;) {
      const auto is_expression = [&](size_t reader) { return !stages_[reader].step; };
      if (!stages_[index].step && std::ranges::all_of(readers_of(index), is_expression) &&
          obstacle_to_readers(index).empty()) {
        fuse_into_readers(index);
      }
    }
    for (size_t index = 0; index < stages_.size();) {
      index += !stages_[index].step && fuse_with_operation(index) ? 0 : 1;
    }
    for (size_t index = 0; index < stages_.size(); ++index) {
      explain_remainder(index);
    }
  }

 private:
  [[nodiscard]] std::vector<size_t> readers_of(size_t index) const {
    return plan_.readers(stages_[index].outputs[0]);
  }

  /// An operation that spans channels and time has one flat index into all that it reads.
  [[nodiscard]] bool spans_alike(const Program& program, ValueId value) const {
    const vx_image_info& info = plan_.info(value);
    return info.shape[VX_C] * info.shape[VX_T] == 1 ||
           std::ranges::all_of(program.operands, [&](const Operand& operand) {
             return operand.form == Operand::Form::image &&
                    std::ranges::equal(plan_.info(operand.value).shape, info.shape);
           });
  }

  [[nodiscard]] std::string obstacle_to_reader(const Stage& stage, const Stage& reader) const {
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
    if (reader.has(VX_OPERATION_ALL_AXES) && !spans_alike(program, stage.outputs[0])) {
      return fmt::format("{} spans channels and time points, in which its inputs differ", name);
    }
    return "";
  }

  /// Why an expression cannot be computed by the stages that read it, or nothing.
  [[nodiscard]] std::string obstacle_to_readers(size_t index) const {
    const Stage& stage = stages_[index];
    const Program& program = stage.loads[0];
    if (plan_.is_output(stage.outputs[0])) {
      return "it is an output";
    }
    const auto readers = readers_of(index);
    if (readers.size() > 1 && (cost_of(program) > most_cost_to_repeat ||
                               traffic_of(program) > vx::type_bytes(program.type()))) {
      return fmt::format("{} stages read it, and storing it costs less than repeating it",
                         readers.size());
    }
    for (const size_t reader : readers) {
      if (std::string reason = obstacle_to_reader(stage, stages_[reader]); !reason.empty()) {
        return reason;
      }
    }
    return "";
  }

  void fuse_into_readers(size_t index) {
    const Stage& stage = stages_[index];
    for (const size_t reader_index : readers_of(index)) {
      Stage& reader = stages_[reader_index];
      for (auto* programs : {&reader.loads, &reader.stores}) {
        for (Program& program : *programs) {
          program = with_producer(program, stage.outputs[0], stage.loads[0]);
        }
      }
      take_over(reader, stage, Stage(reader));
    }
    stages_.erase(stages_.begin() + index);
  }

  /// Why an operation's store cannot compute the expression that reads its result, or nothing.
  [[nodiscard]] std::string obstacle_to_store(const Stage& source, const Stage& stage) const {
    const ValueId value = source.outputs[0];
    const std::string& name = stage.parts.front();
    if (source.outputs.size() > 1) {
      return "it has several results";
    }
    if (plan_.is_output(value)) {
      return "it is an output";
    }
    if (const size_t readers = plan_.readers(value).size(); readers > 1) {
      return fmt::format("{} stages read it", readers);
    }
    if (source.device != stage.device) {
      return fmt::format("{} runs on {}", name, stage.device->id());
    }
    if (stage.loads[0].has_neighbours()) {
      return fmt::format("{} reads neighbours", name);
    }
    if (!std::ranges::equal(plan_.info(value).shape, plan_.info(stage.outputs[0]).shape) ||
        (source.has(VX_OPERATION_ALL_AXES) && !spans_alike(stage.loads[0], value))) {
      return fmt::format("{} broadcasts over channels or time points", name);
    }
    return too_large_together(source, stage)
               ? fmt::format("with {} it would make too large a kernel", name)
               : "";
  }

  /// Whether the expression has left its index.
  bool fuse_with_operation(size_t index) {
    const Program& program = stages_[index].loads[0];
    const bool may_join_readers = obstacle_to_readers(index).empty();
    for (size_t earlier = index; earlier-- > 0;) {
      const Stage& source = stages_[earlier];
      const ValueId value = source.outputs[0];
      if (source.stores.empty() || !program.reads(value) ||
          !obstacle_to_store(source, stages_[index]).empty()) {
        continue;
      }
      // Of the values before and after the expression, the narrower one goes through memory.
      if (!may_join_readers || vx::type_bytes(program.type()) <= traffic_of(program)) {
        fuse_into_store(earlier, index);
        return true;
      }
    }
    if (may_join_readers) {
      fuse_into_readers(index);
    }
    return may_join_readers;
  }

  /// The operation moves to the expression's place, where all that the expression reads is made.
  void fuse_into_store(size_t source_index, size_t index) {
    Stage fused = stages_[source_index];
    const Stage& stage = stages_[index];
    fused.stores[0] = with_producer(stage.loads[0], fused.outputs[0], fused.stores[0]);
    fused.outputs = stage.outputs;
    take_over(fused, stages_[source_index], stage);
    stages_[index] = std::move(fused);
    stages_.erase(stages_.begin() + source_index);
  }

  void explain_remainder(size_t index) {
    Stage& stage = stages_[index];
    const auto readers = readers_of(index);
    if (readers.empty() || !stage.makes_images()) {
      return;
    }
    const Stage& reader = stages_[readers.front()];
    std::string reason = stage.step ? obstacle_to_store(stage, reader) : obstacle_to_readers(index);
    if (stage.step && reader.step) {
      reason = fmt::format("{} and {} each have kernels of their own", stage.step->operation().name,
                           reader.step->operation().name);
    }
    if (!reason.empty()) {
      stage.notes.push_back(fmt::format("{} is not fused into {}: {}", stage.parts.back(),
                                        reader.parts.front(), reason));
    }
  }

  Plan& plan_;
  std::vector<Stage>& stages_;
};

}  // namespace

void fuse_stages(Plan& plan) { Fusion(plan).run(); }

}  // namespace voxloom::host
