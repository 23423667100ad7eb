// A pipeline, planned for images in memory.
#pragma once

#include "batch/recovery.hpp"
#include "execute/execute.hpp"

namespace voxloom::host {

class MemoryRun {
 public:
  /// `inputs` follows the pipeline's. With `on_device` they move there first, if they fit.
  MemoryRun(const PipelineFile& file, const StepList& steps, const std::vector<Image>& inputs,
            Runtime& runtime, const RunOptions& options = {}, bool on_device = false);

  [[nodiscard]] const DevicePointer& device() const { return device_; }
  [[nodiscard]] const Plan& plan() const { return *plan_; }
  /// Whether it is small, and would be planned alike for any host images that are described alike.
  [[nodiscard]] bool is_repeatable() const { return repeatable_; }
  /// Turns a repeatable run to such images.
  void set_inputs(const std::vector<Image>& inputs, const RunOptions& options);
  /// Returns when the devices are idle.
  [[nodiscard]] Results run() const { return follow(*plan_); }
  /// The same, but it plans again if a device runs out of memory.
  [[nodiscard]] Results run_with_recovery(Runtime& runtime) const;

 private:
  [[nodiscard]] Results follow(const Plan& plan) const;

  std::shared_ptr<const Plan> plan_;
  DevicePointer device_;
  GivenStores inputs_;
  std::shared_ptr<const PlanRequest> request_;
  RunSettings settings_;
  bool detach_;
  bool repeatable_ = false;
};

/// `from_host` is the same run with its inputs in host memory.
Benchmark benchmark(const MemoryRun& run, const MemoryRun& from_host, int repeats);

}  // namespace voxloom::host
