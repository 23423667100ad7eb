// The commands of one submission, and what they need until they have run.
#pragma once

#include <span>

#include "buffer.hpp"

namespace vulkan {

class Batch {
 public:
  explicit Batch(const vx_device& device);

  /// Discards the earlier commands, which must have ended.
  void begin();
  /// The command buffer, ready for a command that sees what all earlier ones wrote.
  VkCommandBuffer next_command();
  [[nodiscard]] uint32_t command_count() const { return command_count_; }
  /// Gives the next dispatches a copy of the block as their uniform buffer.
  void bind_arguments(std::span<const std::byte> block);
  /// Shows the results to the host, and notes the time.
  VkCommandBuffer end();
  /// When the commands ended, which they must have.
  [[nodiscard]] uint64_t nanoseconds() const;

 private:
  /// Room for blocks of arguments.
  struct Page {
    explicit Page(const vx_device& device);

    vx_buffer buffer;
    Owned<VkDescriptorPool> pool;
    VkDescriptorSet set = VK_NULL_HANDLE;
  };

  void barrier(VkPipelineStageFlags stages, VkAccessFlags access);

  const vx_device& device_;
  std::deque<Page> pages_;
  Owned<VkQueryPool> clock_;
  Owned<VkCommandPool> pool_;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
  uint32_t command_count_ = 0;
  uint64_t argument_bytes_ = 0;
};

}  // namespace vulkan
