// Buffers in host memory, and copies between them.
#pragma once

#include <cstddef>

#include <voxloom/abi/backend.h>

struct vx_buffer {
 public:
  explicit vx_buffer(uint64_t bytes);
  /// The caller's memory.
  explicit vx_buffer(void* adopted) : data_(static_cast<std::byte*>(adopted)) {}
  vx_buffer(const vx_buffer&) = delete;
  vx_buffer& operator=(const vx_buffer&) = delete;
  ~vx_buffer();

  [[nodiscard]] std::byte* data() const { return data_; }

 private:
  std::byte* data_ = nullptr;
  void* block_ = nullptr;
  /// Zero if the block came from the heap.
  size_t mapped_bytes_ = 0;
};

namespace cpu {

void copy(const vx_host* host, const vx_copy& request);
void fill(const vx_host* host, std::byte* data, int64_t bytes, uint32_t word);

}  // namespace cpu
