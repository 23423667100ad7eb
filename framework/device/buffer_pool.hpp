// Decides which buffers are kept for reuse. It calls no backend.
#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include <voxloom/abi/program.h>

#include "threads/fork.hpp"

namespace voxloom::host {

/// Any thread may use it.
class BufferPool {
 public:
  struct Block {
    vx_buffer* handle = nullptr;
    void* data = nullptr;
    int64_t bytes = 0;
  };

  /// Idle blocks are kept while all blocks together stay within `limit`.
  explicit BufferPool(int64_t limit) : limit_(limit) {}

  void set_limit(int64_t limit) { limit_ = limit; }
  /// The smallest idle block that holds `bytes` without wasting much.
  std::optional<Block> take(int64_t bytes);
  /// The idle blocks to free before a new one of `bytes` is made.
  std::vector<Block> make_room(int64_t bytes);
  /// Counts a new block as in use.
  void add(const Block& block);
  void give_back(const Block& block);
  std::vector<Block> take_all_idle();

 private:
  ForkSafeMutex mutex_;
  std::atomic<int64_t> limit_;
  /// The longest idle comes first.
  std::vector<Block> idle_;
  int64_t total_ = 0;
  int64_t in_use_ = 0;
  int64_t most_in_use_ = 0;
};

}  // namespace voxloom::host
