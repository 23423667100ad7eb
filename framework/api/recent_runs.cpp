#include "api/recent_runs.hpp"

#include "api/access.hpp"

namespace voxloom::host {

std::optional<RecentRuns::Key> RecentRuns::key_of(const Pipeline& pipeline, const Inputs& inputs,
                                                  const RunOptions& options) {
  Key key = {Access::state(pipeline), options.device + '\0'};
  if (inputs.size() != key.pipeline->inputs.size() || !options.regions.empty() ||
      !options.parts.empty() || !options.tables.empty()) {
    return std::nullopt;
  }
  for (const FileBinding& input : key.pipeline->inputs) {
    const auto given = inputs.find(input.name);
    if (given == inputs.end() || !Access::state(given->second)->view.on_host()) {
      return std::nullopt;
    }
    // Padding that differs only costs a plan.
    const vx_image_info& info = Access::state(given->second)->info;
    key.inputs_and_device.append(reinterpret_cast<const char*>(&info), sizeof(info));
  }
  return key;
}

std::optional<MemoryRun> RecentRuns::find(const Key& key) {
  const std::lock_guard lock(mutex_);
  const auto found = runs_.find(key);
  return found != runs_.end() ? std::optional(found->second) : std::nullopt;
}

void RecentRuns::keep(const Key& key, const MemoryRun& run, uint64_t generation) {
  constexpr size_t most_runs = 64;
  if (!run.is_repeatable()) {
    return;
  }
  MemoryRun kept = run;
  kept.set_inputs({}, {});
  std::map<Key, MemoryRun> dropped;  // They end after the lock does.
  const std::lock_guard lock(mutex_);
  if (runs_.size() >= most_runs) {
    dropped.swap(runs_);
  }
  if (generation == generation_) {
    runs_.emplace(key, std::move(kept));
  }
}

void RecentRuns::clear() {
  std::map<Key, MemoryRun> dropped;
  const std::lock_guard lock(mutex_);
  ++generation_;
  dropped.swap(runs_);
}

}  // namespace voxloom::host
