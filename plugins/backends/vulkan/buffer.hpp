// A buffer with memory of its own. The host pools buffers, so there is no allocator here.
#pragma once

#include "device.hpp"

struct vx_buffer {
 public:
  enum class Use {
    device,
    pinned,     ///< Cached by the processor.
    arguments,  ///< Written by the processor, and as near to the device as that allows.
  };

  vx_buffer(const vx_device& device, Use use, uint64_t bytes);
  vx_buffer(const vx_device& device, uint32_t memory, uint64_t bytes)
      : vx_buffer(device, memory == VX_MEMORY_PINNED ? Use::pinned : Use::device, bytes) {}

  [[nodiscard]] VkBuffer handle() const { return handle_.get(); }
  [[nodiscard]] VkDeviceAddress address() const { return address_; }
  /// Null for Use::device. It is coherent, so nothing needs flushing.
  [[nodiscard]] std::byte* data() const { return static_cast<std::byte*>(data_); }

 private:
  vulkan::Owned<VkDeviceMemory> memory_;
  vulkan::Owned<VkBuffer> handle_;
  VkDeviceAddress address_ = 0;
  void* data_ = nullptr;
};
