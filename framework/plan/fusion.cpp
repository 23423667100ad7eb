#include <voxloom/sdk/types.hpp>

#include "plan/fusion_rules.hpp"
#include "plan/passes.hpp"

namespace voxloom::host {
namespace {

Names merged(const Names& first, const Names& second) {
  Names both = first;
  std::ranges::copy_if(second, std::back_inserter(both), [&](const std::string& name) {
    return std::ranges::count(first, name) == 0;
  });
  return both;
}

void take_over(Stage& stage, const Stage& earlier, const Stage& later) {
  stage.steps = merged(earlier.steps, later.steps);
  stage.parts = merged(earlier.parts, later.parts);
  stage.notes = merged(earlier.notes, later.notes);
  stage.pinned = earlier.pinned || later.pinned;
}

/// A stage that has joined others leaves a gap until the end, so that indices stay valid.
class Fusion {
 public:
  explicit Fusion(Plan& plan) : plan_(plan), stages_(plan.stages) {}

  void run() {
    // Last first, so that branches that meet again have one reader by the time of their source.
    for (size_t index = stages_.size(); index-- > 0;) {
      const auto is_expression = [&](size_t reader) { return !stages_[reader].step; };
      if (!stages_[index].step && std::ranges::all_of(readers_of(index), is_expression) &&
          obstacle_to_readers(plan_, stages_[index]).empty()) {
        fuse_into_readers(index);
      }
    }
    for (size_t index = 0; index < stages_.size(); ++index) {
      if (!is_gap(stages_[index]) && !stages_[index].step) {
        fuse_with_operation(index);
      }
    }
    std::erase_if(stages_, is_gap);
    plan_.link_all();
    for (size_t index = 0; index < stages_.size(); ++index) {
      explain_remainder(index);
    }
  }

 private:
  static bool is_gap(const Stage& stage) { return stage.outputs.empty(); }

  Stage take(size_t index) {
    plan_.unlink(index);
    return std::exchange(stages_[index], {});
  }

  void put(size_t index, Stage stage) {
    stages_[index] = std::move(stage);
    plan_.link(index);
  }

  [[nodiscard]] const std::set<size_t>& readers_of(size_t index) const {
    return plan_.readers(stages_[index].outputs[0]);
  }

  void fuse_into_readers(size_t index) {
    const std::set<size_t> readers = readers_of(index);
    const Stage stage = take(index);
    for (const size_t reader_index : readers) {
      Stage reader = take(reader_index);
      for (auto* programs : {&reader.loads, &reader.stores}) {
        for (Program& program : *programs) {
          program = with_producer(program, stage.outputs[0], stage.loads[0]);
        }
      }
      take_over(reader, stage, reader);
      put(reader_index, std::move(reader));
    }
  }

  /// Of the operations whose store can compute the expression, the last.
  [[nodiscard]] std::optional<size_t> store_for(const Stage& stage) const {
    std::optional<size_t> last;
    for (const ValueId value : stage.reads()) {
      if (!plan_.is_input(value) && !plan_.producer(value).stores.empty() &&
          obstacle_to_store(plan_, plan_.producer(value), stage).empty()) {
        last = std::max(last.value_or(0), plan_.links[value].producer);
      }
    }
    return last;
  }

  void fuse_with_operation(size_t index) {
    const Program& program = stages_[index].loads[0];
    const bool may_join_readers = obstacle_to_readers(plan_, stages_[index]).empty();
    const std::optional<size_t> source = store_for(stages_[index]);
    // Of the values before and after the expression, the narrower one goes through memory.
    if (source && (!may_join_readers || vx::type_bytes(program.type()) <= traffic_of(program))) {
      fuse_into_store(*source, index);
    } else if (may_join_readers) {
      fuse_into_readers(index);
    }
  }

  /// The operation moves to the expression's place, where all that the expression reads is made.
  void fuse_into_store(size_t source_index, size_t index) {
    Stage fused = take(source_index);
    const Stage stage = take(index);
    fused.stores[0] = with_producer(stage.loads[0], fused.outputs[0], fused.stores[0]);
    fused.outputs = stage.outputs;
    take_over(fused, fused, stage);
    put(index, std::move(fused));
  }

  void explain_remainder(size_t index) {
    Stage& stage = stages_[index];
    const auto& readers = readers_of(index);
    if (readers.empty() || !stage.makes_images()) {
      return;
    }
    const Stage& reader = stages_[*readers.begin()];
    std::string reason = stage.step ? obstacle_to_store(plan_, stage, reader)
                                    : obstacle_to_readers(plan_, stages_[index]);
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
