// From the states of tiles to the scalars and tables of a run.
#pragma once

#include "execute/execute.hpp"

namespace voxloom::host {

/// Whether the stage's `run` needs the merged state of its tiles.
bool needs_state(const Stage& stage);

/// Merges states as they arrive, in groups of like size, so that the work stays near linear and the
/// memory near that of the result.
class StateMerger {
 public:
  explicit StateMerger(const BoundStep& step) : step_(step) {}

  /// Any thread may call it.
  void add(std::string state);
  /// `complete` says that the states cover their volume.
  std::string merged(bool complete);

 private:
  const BoundStep& step_;
  std::mutex mutex_;
  std::vector<std::vector<std::string>> levels_;
};

/// Sets the outputs of a stage that makes no images, from the summaries of each of its volumes.
void keep_summaries(Values& values, const Stage& stage,
                    const std::function<std::vector<Summary>(int64_t volume)>& summaries_of);

Outcome outcome_of(const Symbol& symbol, RunValue value);

}  // namespace voxloom::host
