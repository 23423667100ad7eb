#include "cluster/tiled_item.hpp"

namespace voxloom::host {

using Topic = ItemFolder::Topic;

TiledItem::TiledItem(const Order& order, size_t item, Runtime& runtime)
    : order_(order),
      services_(runtime.services()),
      file_(with_item(order.file, order.items[item])),
      record_(order.record ? std::optional(Record(file_, order.items[item], order.targets))
                           : std::nullopt),
      job_(file_, resolve_pipeline(file_, runtime.registry()), order.items[item], runtime),
      folder_(order.folder, static_cast<int64_t>(item)),
      id_{static_cast<int64_t>(item)},
      tables_(order.targets.size()) {
  if (record_) {
    record_->note_companions(job_.companions());
  }
  job_.check_outputs(order.targets);
  Paths drafts = job_.start_drafts();
  for (std::filesystem::path& draft : drafts) {
    draft = std::filesystem::current_path() / draft;
  }
  folder_.put(Topic::drafts, id_, 0, Packer().texts(drafts).take());
}

TiledItem::~TiledItem() {
  std::error_code ignored;
  remove_all(folder_.path(), ignored);
}

Schedule::Entry TiledItem::round() const {
  return id_.round == 0 ? Schedule::Entry{"plan", 1} : schedule_.rounds[id_.round - 1];
}

std::optional<Task> TiledItem::next() {
  if (failure_ || is_complete_ || (waiting_.empty() && started_ == round().tasks)) {
    return std::nullopt;
  }
  TaskId task = {order_.folder, id_};
  if (waiting_.empty()) {
    task.index = started_++;
  } else {
    task.index = waiting_.back();
    waiting_.pop_back();
  }
  ++out_;
  return Task{round().name, packed(task)};
}

void TiledItem::end(const TaskId& task, const Reply& reply) {
  --out_;
  if (failure_) {
    return;
  }
  // Among thousands of tasks, one may meet a hiccup of the file system, or its own twin.
  if (reply.error && reply.error->kind() == Kind::file && retried_.insert(task.index).second) {
    waiting_.push_back(task.index);
    return;
  }
  if (reply.error) {
    failure_ = reply.error;
    return;
  }
  try {
    take_result(task, reply.contents);
    if (++ended_ == round().tasks) {
      end_round();
    }
  } catch (...) {
    failure_ = current_error();
  }
}

void TiledItem::take_result(const TaskId& task, const std::string& contents) {
  if (id_.round == 0) {
    schedule_ = unpack_schedule(contents);
    folder_.put(Topic::schedule, id_, 0, contents);
  } else if (!contents.empty()) {
    tables_.at(task.index) = Unpacker(contents).table();
  }
}

void TiledItem::end_round() {
  folder_.put(Topic::end, id_, 0, "");
  started_ = 0;
  ended_ = 0;
  retried_.clear();
  if (id_.round < std::ssize(schedule_.rounds)) {
    ++id_.round;
  } else if (schedule_.is_last) {
    is_complete_ = true;
  } else {
    id_ = {id_.item, id_.segment + 1};
  }
}

std::vector<Table> TiledItem::publish() {
  if (failure_) {
    throw Error(*failure_);
  }
  job_.publish(order_.sources);
  if (record_) {
    record_->save(job_.written(), tables_, services_);
  }
  return std::move(tables_);
}

}  // namespace voxloom::host
