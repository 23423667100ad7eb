// Drives the items of a pipeline through graph, plan and execution.
#pragma once

#include "batch/job.hpp"

namespace voxloom::host {

class Batch {
 public:
  /// Checks all that the files' headers allow. What is wrong with every item is thrown.
  Batch(const PipelineFile& file, Runtime& runtime);

  /// The items that were found wrong have failed; the rest count as done.
  [[nodiscard]] const Report& checked() const { return report_; }
  /// The plan of the first item that passed the checks; throws if none did.
  Plan first_plan();
  Report run(const BatchOptions& options);

 private:
  /// Calls `body` for each item that has not failed, and lets the item fail if that throws.
  void check_each(const std::function<void(Job&)>& body);
  void run_item(size_t index, Devices devices, const RunSettings& settings);
  void write_gathered_tables();

  const PipelineFile& file_;
  Runtime& runtime_;
  StepList steps_;
  Items items_;
  std::vector<Target> targets_;
  Devices devices_;
  Report report_;
  std::optional<Error> first_failure_;
  /// For each item that is done, its rows for each output that gathers.
  std::vector<std::vector<Table>> tables_;
};

}  // namespace voxloom::host
