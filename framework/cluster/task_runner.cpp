#include "cluster/task_runner.hpp"

#include "batch/batch.hpp"
#include "batch/records.hpp"

namespace voxloom::host {

std::shared_ptr<const Order> TaskRunner::order_for(const TaskId& task) {
  const std::lock_guard lock(mutex_);
  if (!order_ || order_->folder != task.folder) {
    order_ = std::make_shared<const Order>(Order::load(task.folder));
  }
  return order_;
}

std::string TaskRunner::run_item(const Order& order, const Item& item, Attempt& attempt) {
  const PipelineFile file = with_item(order.file, item);
  auto record = order.record ? std::optional(Record(file, item, order.targets)) : std::nullopt;
  Job job(file, resolve_pipeline(file, runtime_.registry()), item, runtime_, order.owner());
  if (record) {
    record->note_companions(job.companions());
  }
  const RunSettings settings = {runtime_.options().scratch_folder, stop_};
  if (job.graph().undecided) {
    const MemoryGate::Pass pass(gate_, 1);
    job.decide(attempt, settings);
  }
  const Plan& plan = job.plan(order.targets, attempt);
  const MemoryGate::Pass pass(gate_, memory_margin * largest_share_of(plan));
  const std::vector<Table> tables = job.run(settings, order.sources);
  if (record) {
    record->save(job.written(), tables, runtime_.services());
  }
  Packer packer;
  for (const Table& table : tables) {
    packer.table(table);
  }
  return packer.take();
}

std::string TaskRunner::run_in_round(const TaskId& task, std::shared_ptr<const Order> order,
                                     const DevicePointer& device) {
  // What a late task would read may be gone, and what it would write is there.
  const ItemFolder folder(task.folder, task.round.item);
  if (folder.has(ItemFolder::Topic::end, task.round) || !exists(folder.path())) {
    fail(Kind::cancelled, "the task's round is over");
  }
  std::unique_lock lock(mutex_);
  if (!round_ || !round_->serves(task)) {
    round_.reset();
    round_ = std::make_shared<RoundWork>(std::move(order), task.round, runtime_, device, stop_);
  }
  const std::shared_ptr<RoundWork> round = round_;
  lock.unlock();
  return round->run(task.index, gate_);
}

Reply TaskRunner::run(const std::string& bytes) {
  const auto start = std::chrono::steady_clock::now();
  Reply reply;
  try {
    const TaskId task = unpack_task(bytes);
    const std::shared_ptr<const Order> order = order_for(task);
    if (stop_.stop_requested() || !exists(task.folder)) {
      fail(Kind::cancelled, "cancelled");
    }
    // Work that is worth a cluster repays the start of a GPU.
    const Devices devices = runtime_.devices_for(std::numeric_limits<double>::infinity());
    reply.device = devices.front()->id();
    if (order->tiles) {
      reply.contents = run_in_round(task, order, devices.front());
    } else {
      Recovery(runtime_, {devices}).run(devices, [&](Attempt& attempt) {
        reply.device = attempt.devices.front()->id();
        reply.contents = run_item(*order, order->items.at(task.round.item), attempt);
      });
    }
  } catch (...) {
    reply.error = current_error();
  }
  reply.seconds = seconds_since(start);
  return reply;
}

}  // namespace voxloom::host
