// Queues, their transfers and their events.
#pragma once

#include "device.hpp"

struct vx_event {
  /// Blocks, and gives the event's time in nanoseconds unless the pointer is null.
  void wait(uint64_t* nanoseconds) const;

  opencl::Owned<cl_event> handle;
};

struct vx_queue {
 public:
  explicit vx_queue(const vx_device& device);

  [[nodiscard]] cl_command_queue handle() const { return handle_.get(); }

  void copy(const vx_copy& copy) const;
  void fill(const vx_buffer& buffer, uint64_t offset, uint64_t bytes, uint32_t word) const;
  [[nodiscard]] vx_event record() const;
  void follow(const vx_event& event) const;

 private:
  opencl::Owned<cl_command_queue> handle_;
};
