#include "cluster/dispatch.hpp"

namespace voxloom::host {

namespace fs = std::filesystem;
using Status = ItemReport::Status;

Dispatch::Dispatch(const PipelineFile& file, Runtime& runtime, const BatchOptions& batch,
                   const ClusterOptions& options)
    : batch_(file, runtime, batch, Batch::Site::elsewhere), report_(batch_.report_) {
  if (batch.trace) {
    fail(Kind::usage, "a run on a cluster cannot be traced, because its workers share no clock");
  }
  if (!batch.journal.empty()) {
    fail(Kind::usage, "a run on a cluster keeps no journal; its scheduler replaces lost workers");
  }
  if (options.least_tiles < 1) {
    fail(Kind::usage, "a stage needs at least 1 tile, not {}", options.least_tiles);
  }
  batch_.prepare_outputs();
  const fs::path parent = fs::current_path() / (options.shared_folder.empty()
                                                    ? batch_.targets_.front().pattern.fixed_folder()
                                                    : options.shared_folder);
  remove_abandoned_drafts(parent);
  order_ = {.folder = folder_.emplace(parent / "tasks").folder(),
            .file = batch_.file_,
            .items = batch_.items_.items,
            .targets = batch_.targets_,
            .sources = batch_.sources_,
            .record = batch.record,
            .tiles = options.tiles,
            .least_tiles = options.least_tiles,
            .memory = options.memory};
  order_.save();
  start_ = Clock::now();
}

Dispatch::~Dispatch() {
  try {
    remove_drafts();
  } catch (...) {  // NOLINT(bugprone-empty-catch): the next run on this machine removes them.
  }
}

void Dispatch::remove_drafts() {
  if (!folder_) {
    return;
  }
  tiled_.reset();
  folder_.reset();
  for (const fs::path& folder : batch_.output_folders()) {
    remove_drafts_of(order_.owner(), folder);
  }
}

std::optional<Task> Dispatch::next() {
  std::optional<Task> task = next_task();
  if (task) {
    tasks_out_.insert(task->bytes);
  }
  return task;
}

std::optional<Task> Dispatch::next_task() {
  while (folder_ && !gave_up_ && !batch_.options_.stop.stop_requested()) {
    if (tiled_) {
      return tiled_->next();
    }
    if (next_item_ == report_.items.size()) {
      break;
    }
    const size_t item = next_item_++;
    if (report_.items[item].status != Status::done) {
      end_item(item);
    } else if (order_.tiles) {
      start_tiles(item);
    } else {
      return Task{"item", packed(TaskId{order_.folder, {static_cast<int64_t>(item)}})};
    }
  }
  return std::nullopt;
}

void Dispatch::start_tiles(size_t item) {
  tiles_start_ = Clock::now();
  try {
    tiled_.emplace(order_, item, batch_.runtime_);
  } catch (...) {
    set_failed(report_.items[item], current_error());
    end_item(item);
  }
}

void Dispatch::end_tiles(size_t item) {
  try {
    batch_.tables_[item] = tiled_->publish();
  } catch (...) {
    set_failed(report_.items[item], current_error());
  }
  tiled_.reset();
  report_.items[item].seconds = seconds_since(tiles_start_);
  end_item(item);
}

void Dispatch::end(const std::string& task, const Reply& reply) {
  if (tasks_out_.erase(task) == 0) {
    return;
  }
  const TaskId id = unpack_task(task);
  const auto item = static_cast<size_t>(id.round.item);
  ItemReport& report = report_.items[item];
  if (report.device.empty()) {
    report.device = reply.device;
  }
  if (tiled_) {
    tiled_->end(id, reply);
    if (tiled_->is_over()) {
      end_tiles(item);
    }
    return;
  }
  report.seconds = reply.seconds;
  if (reply.error) {
    set_failed(report, *reply.error);
  }
  for (Unpacker tables(reply.contents); !tables.done();) {
    batch_.tables_[item].push_back(tables.table());
  }
  end_item(item);
}

void Dispatch::end_item(size_t item) {
  const BatchOptions& options = batch_.options_;
  const ItemReport& report = report_.items[item];
  ended_.insert(item);
  if (report.status != Status::failed && options.on_thumbnails && !options.stop.stop_requested()) {
    batch_.show(item, nullptr);
  }
  batch_.note_old_outputs(item);
  gave_up_ =
      gave_up_ || (options.fail_fast && report.status == Status::failed && !report.cancelled);
  if (options.on_item) {
    options.on_item(report, ended_.size(), report_.items.size());
  }
}

Report Dispatch::finish() {
  if (!folder_) {
    return report_;
  }
  tasks_out_.clear();
  remove_drafts();
  for (size_t item = 0; item < report_.items.size(); ++item) {
    if (ended_.contains(item)) {
      continue;
    }
    if (report_.items[item].status == Status::done) {
      set_failed(report_.items[item],
                 {Kind::cancelled, gave_up_ ? "not run, since another item failed" : "cancelled"});
    }
    end_item(item);
  }
  batch_.gather_tables();
  report_.seconds = seconds_since(start_);
  return report_;
}

}  // namespace voxloom::host
