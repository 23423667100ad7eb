// The coordinator's side of one item whose tiles are tasks.
#pragma once

#include "batch/job.hpp"
#include "batch/records.hpp"
#include "cluster/item_folder.hpp"
#include "cluster/order.hpp"

namespace voxloom::host {

class TiledItem {
 public:
  /// Makes the drafts of the outputs. `order` must outlive it.
  TiledItem(const Order& order, size_t item, Runtime& runtime);
  TiledItem(const TiledItem&) = delete;
  TiledItem& operator=(const TiledItem&) = delete;
  ~TiledItem();

  /// Nothing while the round's last tasks are out, and after a failure.
  std::optional<Task> next();
  void end(const TaskId& task, const Reply& reply);
  /// Whether no task is out and none will follow.
  [[nodiscard]] bool is_over() const { return out_ == 0 && (failure_ || is_complete_); }
  /// Moves the outputs into place and gives a table for each that gathers, or throws the failure.
  std::vector<Table> publish();

 private:
  [[nodiscard]] Schedule::Entry round() const;
  void take_result(const TaskId& task, const std::string& contents);
  void end_round();

  const Order& order_;
  Services& services_;
  PipelineFile file_;
  std::optional<Record> record_;
  Job job_;
  ItemFolder folder_;
  RoundId id_;
  Schedule schedule_;
  /// Counts of the round's tasks.
  int64_t started_ = 0;
  int64_t ended_ = 0;
  int64_t out_ = 0;
  /// The round's tasks that have failed once, and those of them that are still to run again.
  std::set<int64_t> retried_;
  std::vector<int64_t> waiting_;
  bool is_complete_ = false;
  std::optional<Error> failure_;
  std::vector<Table> tables_;
};

}  // namespace voxloom::host
