#include "device/buffer.hpp"

#include <cstdlib>

#include "diagnostics/errors.hpp"
#include "diagnostics/wording.hpp"

namespace voxloom::host {

BufferPointer host_buffer(int64_t bytes) {
  void* data = std::aligned_alloc(64, (bytes / 64 + 1) * 64);
  if (data == nullptr) {
    fail(Kind::out_of_memory, "cannot allocate {} of host memory", size_text(bytes));
  }
  return borrowed_buffer(data, bytes, std::shared_ptr<void>(data, std::free));
}

BufferPointer borrowed_buffer(const void* data, int64_t bytes, std::shared_ptr<const void> owner) {
  auto* address = static_cast<std::byte*>(const_cast<void*>(data));
  return std::make_shared<Buffer>(Buffer{nullptr, nullptr, address, bytes, std::move(owner)});
}

}  // namespace voxloom::host
