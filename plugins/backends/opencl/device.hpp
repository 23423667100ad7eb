// An open device and its memory.
#pragma once

#include "driver.hpp"

struct vx_device {
  explicit vx_device(const opencl::Adapter& its_adapter);

  const opencl::Adapter& adapter;
  opencl::Owned<cl_context> context;
  /// For work on buffers that belongs to none of the host's queues.
  opencl::Owned<cl_command_queue> housekeeping;
};

struct vx_buffer {
 public:
  vx_buffer(const vx_device& device, uint32_t memory, uint64_t bytes);
  vx_buffer(const vx_buffer&) = delete;
  vx_buffer& operator=(const vx_buffer&) = delete;
  ~vx_buffer();

  [[nodiscard]] cl_mem handle() const { return handle_.get(); }
  /// Null unless the buffer is pinned.
  [[nodiscard]] std::byte* data() const { return pinned_; }

 private:
  cl_command_queue housekeeping_;
  opencl::Owned<cl_mem> handle_;
  std::byte* pinned_ = nullptr;
};
