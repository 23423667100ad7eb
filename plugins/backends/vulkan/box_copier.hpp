// Strided copies by a shader. vkCmdCopyBuffer needs a region for each row, and NVIDIA's driver
// takes about 2 µs for a region.
#pragma once

#include "buffer.hpp"

namespace vulkan {

class BoxCopier {
 public:
  explicit BoxCopier(const vx_device& device);

  /// Whether the copy has many separate rows, and stays in the device's memory.
  static bool suits(const vx_copy& copy);
  void record(VkCommandBuffer commands, const vx_copy& copy) const;

 private:
  const vx_device& device_;
  Owned<VkPipeline> pipeline_;
};

}  // namespace vulkan
