// lavapipe gives a shader 65,535 turns over all of its loops, and then ends each loop after one
// turn without a word. An entry point notices with a last loop of two turns, and reports here.
#pragma once

#include "buffer.hpp"

namespace vulkan {

class LoopGuard {
 public:
  explicit LoopGuard(const vx_device& device);

  /// Of the word to which a kernel writes its code.
  [[nodiscard]] VkDeviceAddress address() const { return word_.address(); }
  /// Never zero.
  uint32_t code_for(const std::string& kernel);
  /// Throws if a kernel has reported since the last call.
  void check();

 private:
  vx_buffer word_;
  std::mutex mutex_;
  std::vector<std::string> kernels_;
};

}  // namespace vulkan
