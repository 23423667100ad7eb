// Queues, their transfers and their events. A queue's batches count up its timeline semaphore.
#pragma once

#include "batch.hpp"
#include "box_copier.hpp"
#include "loop_guard.hpp"

struct vx_event {
  void wait(uint64_t* nanoseconds) const;

  vx_queue* queue;
  uint64_t number;
  /// Holds the event's time, so it is not used again while the event lives.
  std::shared_ptr<const vulkan::Batch> batch;
};

struct vx_queue {
 public:
  explicit vx_queue(vx_device& device);

  /// The batch that takes the next command.
  vulkan::Batch& batch();
  /// Null unless the device needs one.
  vulkan::LoopGuard* loop_guard() { return loop_guard_ ? &*loop_guard_ : nullptr; }

  void copy(const vx_copy& copy);
  void fill(const vx_buffer& buffer, uint64_t offset, uint64_t bytes, uint32_t word);
  vx_event record();
  void follow(const vx_event& event);
  /// For one of this queue's events. Any thread may call it at any time.
  void wait(const vx_event& event, uint64_t* nanoseconds);

 private:
  std::shared_ptr<vulkan::Batch> idle_batch();
  /// Starts the open batch.
  void submit();

  struct Submitted {
    uint64_t number;
    std::shared_ptr<vulkan::Batch> batch;
  };

  const vx_device& device_;
  vx_device::NativeQueue& native_;
  vulkan::Owned<VkSemaphore> timeline_;
  std::optional<vulkan::LoopGuard> loop_guard_;
  std::optional<vulkan::BoxCopier> box_copier_;
  uint64_t last_number_ = 0;
  std::shared_ptr<vulkan::Batch> open_;
  /// Oldest first.
  std::deque<Submitted> submitted_;
  /// What the open batch waits for.
  std::vector<VkSemaphore> awaited_timelines_;
  std::vector<uint64_t> awaited_numbers_;
};
