// Streams, their transfers and their events.
#pragma once

#include "device.hpp"

struct vx_event {
  /// Blocks, and gives the event's time in nanoseconds unless the pointer is null.
  void wait(uint64_t* nanoseconds) const;

  vx_device& device;
  cuda::EventPointer handle;
};

struct vx_queue {
 public:
  explicit vx_queue(vx_device& device);

  [[nodiscard]] cuda::Stream stream() const { return stream_.get(); }

  void copy(const vx_copy& copy) const;
  void fill(const vx_buffer& buffer, uint64_t offset, uint64_t bytes, uint32_t word) const;
  [[nodiscard]] vx_event record() const;
  void follow(const vx_event& event) const;

 private:
  vx_device& device_;
  std::shared_ptr<cuda::OpaqueStream> stream_;
};
