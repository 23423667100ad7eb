#include "queue.hpp"

#include <algorithm>
#include <chrono>

using vulkan::Batch;
using vulkan::check;

namespace {

/// Keeps the device busy during a long run of launches that the host does not record.
constexpr uint32_t most_commands = 64;

/// A region for each row, joined with the one before where they touch on both sides.
std::vector<VkBufferCopy> regions_of(const vx_copy& copy) {
  std::vector<VkBufferCopy> regions;
  for (uint64_t slice = 0; slice < copy.extent[2]; ++slice) {
    for (uint64_t row = 0; row < copy.extent[1]; ++row) {
      const uint64_t from =
          copy.source_offset + slice * copy.source_strides[1] + row * copy.source_strides[0];
      const uint64_t to =
          copy.target_offset + slice * copy.target_strides[1] + row * copy.target_strides[0];
      VkBufferCopy* last = regions.empty() ? nullptr : &regions.back();
      if (last != nullptr && last->srcOffset + last->size == from &&
          last->dstOffset + last->size == to) {
        last->size += copy.extent[0];
      } else {
        regions.push_back({from, to, copy.extent[0]});
      }
    }
  }
  return regions;
}

}  // namespace

void vx_event::wait(uint64_t* nanoseconds) const { queue->wait(*this, nanoseconds); }

vx_queue::vx_queue(vx_device& device) : device_(device), native_(device.next_queue()) {
  const VkSemaphoreTypeCreateInfo type{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                       .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
  timeline_ =
      device.create("make a queue", device.api.vkCreateSemaphore, device.api.vkDestroySemaphore,
                    {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type});
  if (device.adapter.is_lavapipe()) {
    loop_guard_.emplace(device);
  }
}

std::shared_ptr<Batch> vx_queue::idle_batch() {
  uint64_t ended = 0;
  check(device_.api.vkGetSemaphoreCounterValue(device_.handle(), timeline_.get(), &ended),
        "finish its work");
  while (!submitted_.empty() && submitted_.front().number <= ended) {
    std::shared_ptr<Batch> oldest = std::move(submitted_.front().batch);
    submitted_.pop_front();
    // One that an event still holds goes with the event.
    if (oldest.use_count() == 1) {
      return oldest;
    }
  }
  return std::make_shared<Batch>(device_);
}

Batch& vx_queue::batch() {
  if (open_ && open_->command_count() >= most_commands) {
    submit();
  }
  if (!open_) {
    std::shared_ptr<Batch> idle = idle_batch();
    idle->begin();
    open_ = std::move(idle);
  }
  return *open_;
}

void vx_queue::copy(const vx_copy& copy) {
  if (std::ranges::count(copy.extent, 0) > 0) {
    return;
  }
  if (vulkan::BoxCopier::suits(copy)) {
    const auto& copier = box_copier_ ? *box_copier_ : box_copier_.emplace(device_);
    copier.record(batch().next_command(), copy);
    return;
  }
  const std::vector<VkBufferCopy> regions = regions_of(copy);
  device_.api.vkCmdCopyBuffer(batch().next_command(), copy.source->handle(), copy.target->handle(),
                              static_cast<uint32_t>(regions.size()), regions.data());
}

void vx_queue::fill(const vx_buffer& buffer, uint64_t offset, uint64_t bytes, uint32_t word) {
  if (bytes > 0) {
    device_.api.vkCmdFillBuffer(batch().next_command(), buffer.handle(), offset, bytes, word);
  }
}

void vx_queue::submit() {
  std::shared_ptr<Batch> closing = std::move(open_);
  VkCommandBuffer commands = closing->end();
  const uint64_t number = last_number_ + 1;
  const auto waits = static_cast<uint32_t>(awaited_numbers_.size());
  const std::vector<VkPipelineStageFlags> stages(waits, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
  const VkTimelineSemaphoreSubmitInfo numbers{
      .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
      .waitSemaphoreValueCount = waits,
      .pWaitSemaphoreValues = awaited_numbers_.data(),
      .signalSemaphoreValueCount = 1,
      .pSignalSemaphoreValues = &number};
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .pNext = &numbers,
                          .waitSemaphoreCount = waits,
                          .pWaitSemaphores = awaited_timelines_.data(),
                          .pWaitDstStageMask = stages.data(),
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commands,
                          .signalSemaphoreCount = 1,
                          .pSignalSemaphores = &timeline_.get()};
  {
    const std::lock_guard lock(native_.mutex);
    check(device_.api.vkQueueSubmit(native_.handle, 1, &info, VK_NULL_HANDLE), "start its work");
  }
  last_number_ = number;
  submitted_.push_back({number, std::move(closing)});
  awaited_timelines_.clear();
  awaited_numbers_.clear();
}

vx_event vx_queue::record() {
  batch();
  submit();
  return {this, last_number_, submitted_.back().batch};
}

void vx_queue::follow(const vx_event& event) {
  // A wait holds up a whole batch, and the commands so far need not wait.
  if (open_) {
    submit();
  }
  awaited_timelines_.push_back(event.queue->timeline_.get());
  awaited_numbers_.push_back(event.number);
}

void vx_queue::wait(const vx_event& event, uint64_t* nanoseconds) {
  const VkSemaphoreWaitInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                 .semaphoreCount = 1,
                                 .pSemaphores = &timeline_.get(),
                                 .pValues = &event.number};
  // Waking from a driver's sleep takes as long as a short kernel, so a GPU is polled at first.
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(5);
  uint64_t ended = 0;
  while ((device_.adapter.info.flags & VX_DEVICE_GPU) != 0 && ended < event.number &&
         std::chrono::steady_clock::now() < deadline) {
    check(device_.api.vkGetSemaphoreCounterValue(device_.handle(), timeline_.get(), &ended),
          "finish its work");
  }
  check(device_.api.vkWaitSemaphores(device_.handle(), &info, UINT64_MAX), "finish its work");
  if (loop_guard_) {
    loop_guard_->check();
  }
  if (nanoseconds != nullptr) {
    *nanoseconds = event.batch->nanoseconds();
  }
}
