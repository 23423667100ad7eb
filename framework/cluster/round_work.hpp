// A worker's part in one round of a tiled item.
#pragma once

#include "cluster/memory_gate.hpp"
#include "cluster/segment.hpp"
#include "execute/summaries.hpp"

namespace voxloom::host {

/// What the tasks of a round share is made once. Many threads may run them at once.
class RoundWork {
 public:
  RoundWork(std::shared_ptr<const Order> order, const RoundId& id, Runtime& runtime,
            const DevicePointer& device, const std::stop_token& stop);

  [[nodiscard]] bool serves(const TaskId& task) const {
    return task.folder == order_->folder && task.round == id_;
  }
  /// Gives the contents of the reply.
  std::string run(int64_t index, MemoryGate& gate);

 private:
  [[nodiscard]] const Round& round() const { return segment_.rounds.at(id_.round - 1); }
  [[nodiscard]] RoundId round_before() const { return {id_.item, id_.segment, id_.round - 1}; }
  /// Makes an input or an earlier round's result ready for reading.
  void open(ValueId value);
  void load_summaries(const Stage& stage);
  /// Of one group of the states that the round before has left for a volume.
  [[nodiscard]] std::string merged(int64_t volume, int64_t group) const;
  std::shared_ptr<const std::string> final_state(int64_t volume);
  void run_on_device(int64_t index, Lane& lane);
  std::string deliver(size_t output);

  std::shared_ptr<const Order> order_;
  RoundId id_;
  Runtime& runtime_;
  Segment segment_;
  Values values_;
  std::mutex mutex_;
  std::set<ValueId> opened_;
  /// The volume that was last computed, and its state.
  std::pair<int64_t, std::shared_ptr<const std::string>> state_;
};

}  // namespace voxloom::host
