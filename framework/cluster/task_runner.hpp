// A worker: it runs whole items, or the tasks of tiled ones.
#pragma once

#include "batch/recovery.hpp"
#include "cluster/round_work.hpp"

namespace voxloom::host {

/// Any thread may use it. It keeps the order and the round of its latest task.
class TaskRunner {
 public:
  TaskRunner(Runtime& runtime, std::stop_token stop) : runtime_(runtime), stop_(std::move(stop)) {}

  Reply run(const std::string& bytes);

 private:
  std::shared_ptr<const Order> order_for(const TaskId& task);
  std::string run_item(const Order& order, const Item& item, Attempt& attempt);
  std::string run_in_round(const TaskId& task, std::shared_ptr<const Order> order,
                           const DevicePointer& device);

  Runtime& runtime_;
  std::stop_token stop_;
  MemoryGate gate_;
  std::mutex mutex_;
  std::shared_ptr<const Order> order_;
  std::shared_ptr<RoundWork> round_;
};

}  // namespace voxloom::host
