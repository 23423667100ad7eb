// Hands out a batch's work as tasks, and makes its report from the replies.
#pragma once

#include "batch/batch.hpp"
#include "cluster/tiled_item.hpp"

namespace voxloom::host {

/// voxloom::Coordinator has the contract of each function.
class Dispatch {
 public:
  Dispatch(const PipelineFile& file, Runtime& runtime, const BatchOptions& batch,
           const ClusterOptions& options);
  Dispatch(const Dispatch&) = delete;
  Dispatch& operator=(const Dispatch&) = delete;
  ~Dispatch();

  std::optional<Task> next();
  void end(const std::string& task, const Reply& reply);
  Report finish();

 private:
  using Clock = std::chrono::steady_clock;

  std::optional<Task> next_task();
  void start_tiles(size_t item);
  void end_tiles(size_t item);
  void end_item(size_t item);
  void remove_drafts();

  Batch batch_;
  Report& report_;
  std::optional<Draft> folder_;
  Order order_;
  std::optional<TiledItem> tiled_;
  Clock::time_point start_;
  Clock::time_point tiles_start_;
  std::set<std::string> tasks_out_;
  size_t next_item_ = 0;
  std::set<size_t> ended_;
  bool gave_up_ = false;
};

}  // namespace voxloom::host
