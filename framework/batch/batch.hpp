// Drives the items of a pipeline through graph, plan and execution.
#pragma once

#include "batch/job.hpp"

namespace voxloom::host {

class Batch {
 public:
  /// Checks all that the files' headers allow. What is wrong with every item is thrown.
  Batch(const PipelineFile& file, Runtime& runtime, BatchOptions options = {});

  /// The items that were found wrong have failed, and those still to run count as done.
  [[nodiscard]] const Report& checked() const { return report_; }
  /// The plan of the first item that passed the checks; throws if none did.
  Plan first_plan();
  Report run();

 private:
  void keep_own_shard();
  void skip_finished_items();
  [[nodiscard]] PipelineFile file_for(size_t index) const {
    return with_item(file_, items_.items[index]);
  }
  Job job_for(size_t index);
  /// Calls `body` for each item that is still to run, and lets the item fail if that throws.
  void check_each(const std::function<void(Job&)>& body);
  [[nodiscard]] size_t items_in_flight() const;
  /// Without `of_run`, from the item's files alone. A failure is only a warning.
  void show(size_t index, const Preview* of_run);
  /// Says so if a failed item has outputs from an earlier run.
  void note_old_outputs(size_t index);
  void run_item(size_t index, Devices devices, const RunSettings& settings);
  void run_items(const RunSettings& settings);
  void write_gathered_table(size_t output);

  PipelineFile file_;
  Runtime& runtime_;
  BatchOptions options_;
  StepList steps_;
  Items items_;
  std::vector<Target> targets_;
  SourceFiles sources_;
  Devices devices_;
  Report report_;
  std::optional<Error> first_failure_;
  /// The most of any device's working memory that an item takes.
  double largest_share_ = 0;
  /// For each item that is done, its rows for each output that gathers.
  std::vector<std::vector<Table>> tables_;
};

}  // namespace voxloom::host
