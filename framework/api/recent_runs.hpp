// The plans of recent small runs, for which planning takes longer than computing.
#pragma once

#include "api/memory_run.hpp"

namespace voxloom::host {

/// Any thread may use it.
class RecentRuns {
 public:
  /// All that a plan depends on, besides the context.
  struct Key {
    std::shared_ptr<const PipelineFile> pipeline;
    std::string inputs_and_device;

    auto operator<=>(const Key&) const = default;
  };

  /// Nothing for a run that reads files or tables, lies on a device, or computes only a part.
  static std::optional<Key> key_of(const Pipeline& pipeline, const Inputs& inputs,
                                   const RunOptions& options);

  [[nodiscard]] std::optional<MemoryRun> find(const Key& key);
  /// Unless the run cannot be repeated, or `clear` was called after `generation` was.
  void keep(const Key& key, const MemoryRun& run, uint64_t generation);
  [[nodiscard]] uint64_t generation() const { return generation_; }
  /// For when the same key may lead to another plan.
  void clear();

 private:
  ForkSafeMutex mutex_;
  std::atomic<uint64_t> generation_ = 0;
  std::map<Key, MemoryRun> runs_;
};

}  // namespace voxloom::host
