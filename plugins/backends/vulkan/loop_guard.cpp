#include "loop_guard.hpp"

#include <algorithm>

namespace vulkan {
namespace {

uint32_t take(const vx_buffer& word) {
  return std::atomic_ref(*reinterpret_cast<uint32_t*>(word.data())).exchange(0);
}

}  // namespace

LoopGuard::LoopGuard(const vx_device& device)
    : word_(device, vx_buffer::Use::pinned, sizeof(uint32_t)) {
  take(word_);
}

uint32_t LoopGuard::code_for(const std::string& kernel) {
  const std::lock_guard lock(mutex_);
  const size_t index = std::ranges::find(kernels_, kernel) - kernels_.begin();
  if (index == kernels_.size()) {
    kernels_.push_back(kernel);
  }
  return static_cast<uint32_t>(index + 1);
}

void LoopGuard::check() {
  if (const uint32_t code = take(word_)) {
    const std::lock_guard lock(mutex_);
    throw vx::Error(VX_ERROR_DEVICE,
                    vx::text("the kernel ", kernels_.at(code - 1),
                             " needs more than the 65,535 loop iterations that lavapipe gives a "
                             "thread; use another device"));
  }
}

}  // namespace vulkan
