// Drives the items of a pipeline through graph, plan and execution.
#pragma once

#include <chrono>

#include "batch/job.hpp"
#include "batch/journal.hpp"

namespace voxloom::host {

class Batch {
 public:
  /// The devices that will run the items are this machine's, or are not known here.
  enum class Site { here, elsewhere };

  /// Checks all that the files' headers allow. What is wrong with every item is thrown.
  Batch(const PipelineFile& file, Runtime& runtime, BatchOptions options = {},
        Site site = Site::here);

  /// The items that were found wrong have failed, and those still to run count as done.
  [[nodiscard]] const Report& checked() const { return report_; }
  /// The plan of the first item that passed the checks; throws if none did.
  Plan first_plan();
  Report run() &&;

 private:
  /// It takes the place of `run`.
  friend class Dispatch;

  void keep_own_shard();
  void skip_finished_items();
  /// Those on which earlier processes crashed.
  void fail_culprits();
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
  void attempt_item(size_t index, Attempt& attempt, const RunSettings& settings);
  void run_item(size_t index, Devices devices, Recovery& recovery, const RunSettings& settings);
  void run_items(const RunSettings& settings);
  /// Reports what went wrong without failing an item.
  void note_setbacks();
  /// Those that hold an output.
  [[nodiscard]] std::set<std::filesystem::path> output_folders() const;
  /// Before the first item and after the last.
  void prepare_outputs();
  void gather_tables();
  void write_gathered_table(size_t output);

  PipelineFile file_;
  Runtime& runtime_;
  BatchOptions options_;
  Journal journal_;
  StepList steps_;
  Items items_;
  std::vector<Target> targets_;
  SourceFiles sources_;
  Devices devices_;
  Report report_;
  std::optional<Error> first_failure_;
  /// The most of any device's working memory that an item takes.
  double largest_share_ = 0;
  std::atomic<size_t> unrecorded_ = 0;
  /// For each item that is done, its rows for each output that gathers.
  std::vector<std::vector<Table>> tables_;
};

/// Formats keep copies of their own and idle buffers stay in the pools, so an item takes up to so
/// many times the memory of its plan.
inline constexpr double memory_margin = 3;

/// The most of any device's working memory that a plan takes.
double largest_share_of(const Plan& plan);
void set_failed(ItemReport& report, const Error& error);
double seconds_since(std::chrono::steady_clock::time_point start);

}  // namespace voxloom::host
