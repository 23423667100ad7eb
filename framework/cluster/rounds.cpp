// The order of a segment's work.
#include "cluster/segment.hpp"
#include "execute/summaries.hpp"
#include "plan/regions.hpp"

namespace voxloom::host {
namespace {

using Work = Round::Work;

/// Fewer would not repay the start of a task.
constexpr int64_t least_parts_to_finish = 8;
constexpr int64_t least_parts_to_discard = 1024;
/// A share is at most about so many times that, so that workers that join late find work.
constexpr int64_t most_in_least = 64;

class Rounds {
 public:
  Rounds(const Segment& segment, int64_t least_tasks)
      : segment_(segment), plan_(segment.plan), least_tasks_(least_tasks) {}

  std::vector<Round> list() {
    for (const Stage& stage : plan_.stages) {
      if (!plan_.is_transient(stage)) {
        add_stage(stage);
      }
    }
    rounds_.push_back({Work::deliver, "write outputs", std::ssize(plan_.graph.outputs)});
    return std::move(rounds_);
  }

 private:
  void add(Work work, const char* verb, const Stage& stage, int64_t each, int64_t states) {
    rounds_.push_back({work, fmt::format("{} {}", verb, joined(stage.parts, " + ")),
                       volume_count(stage) * each, &stage, 0, states});
  }

  /// Gives the states that are left for each volume.
  int64_t add_states(const Stage& stage) {
    if (!needs_state(stage)) {
      return 0;
    }
    add(Work::partial, "scan", stage, stage.tile_count, 0);
    int64_t states = stage.tile_count;
    while (states > states_per_merge) {
      const int64_t groups = vx::divide_up(states, states_per_merge);
      add(Work::merge, "merge", stage, groups, std::exchange(states, groups));
    }
    return states;
  }

  void add_stage(const Stage& stage) {
    const int64_t states = add_states(stage);
    if (!stage.makes_images()) {
      add(Work::summarise, "summarise", stage, 1, states);
    } else {
      if (states > 0) {
        add(Work::merge, "merge", stage, 1, states);
      }
      add(Work::compute, "compute", stage, stage.tile_count, states > 0 ? 1 : 0);
      for (const ValueId value : stage.outputs) {
        add_passes(value);
      }
    }
    for (const ValueId value : stage.last_reads) {
      if (segment_.images.contains(value)) {
        const int64_t parts = segment_.images.at(value).passes().at(0);
        rounds_.push_back({Work::discard, "discard " + plan_.graph.values[value].name,
                           shares_of(parts, least_parts_to_discard), nullptr, value});
      }
    }
  }

  void add_passes(ValueId value) {
    uint32_t pass = 0;
    for (const int64_t parts : segment_.images.at(value).passes()) {
      rounds_.push_back({Work::finish, "finish " + plan_.graph.values[value].name,
                         shares_of(parts, least_parts_to_finish), nullptr, value, parts, pass++});
    }
  }

  [[nodiscard]] int64_t shares_of(int64_t parts, int64_t least_each) const {
    const int64_t enough = std::max(least_tasks_, parts / (most_in_least * least_each));
    return std::clamp<int64_t>(parts / least_each, 1, enough);
  }

  const Segment& segment_;
  const Plan& plan_;
  int64_t least_tasks_;
  std::vector<Round> rounds_;
};

}  // namespace

std::vector<Round> rounds_of(const Segment& segment, int64_t least_tasks) {
  return Rounds(segment, least_tasks).list();
}

}  // namespace voxloom::host
