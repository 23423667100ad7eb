// Memory on the host or on a device.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include <voxloom/abi/program.h>

namespace voxloom::host {

class Device;

struct Buffer {
  /// Null for host memory that no backend made.
  std::shared_ptr<Device> device;
  vx_buffer* handle = nullptr;
  /// Null unless this is host memory.
  std::byte* data = nullptr;
  int64_t bytes = 0;
  std::shared_ptr<const void> owner{};
  /// Unless empty, the bytes that it holds. Whoever writes to it empties this.
  mutable std::string contents{};
};

using BufferPointer = std::shared_ptr<const Buffer>;

BufferPointer host_buffer(int64_t bytes);
/// The caller's memory, which the host never writes.
BufferPointer borrowed_buffer(const void* data, int64_t bytes, std::shared_ptr<const void> owner);

}  // namespace voxloom::host
