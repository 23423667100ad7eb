// Decides which buffers are kept for reuse. It calls no backend.
#pragma once

#include <atomic>
#include <optional>
#include <string>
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
    /// As in Buffer.
    std::string contents{};
  };

  /// Idle blocks are kept while all blocks together stay within `limit`.
  explicit BufferPool(int64_t limit) : limit_(limit) {}

  void set_limit(int64_t limit) { limit_ = limit; }
  /// The smallest idle block that holds `bytes` without wasting much. One with known contents is
  /// spared while there is room for a new one.
  std::optional<Block> take(int64_t bytes);
  std::optional<Block> take_holding(std::string_view contents);
  /// The idle blocks to free before a new one of `bytes` is made.
  std::vector<Block> make_room(int64_t bytes);
  /// Counts a new block as in use.
  void add(const Block& block);
  void give_back(Block block);
  std::vector<Block> take_all_idle();

 private:
  std::optional<Block> remove(std::vector<Block>::iterator block);
  [[nodiscard]] bool has_room_for(int64_t bytes) const;

  ForkSafeMutex mutex_;
  std::atomic<int64_t> limit_;
  /// The longest idle comes first.
  std::vector<Block> idle_;
  int64_t total_ = 0;
  int64_t in_use_ = 0;
  int64_t most_in_use_ = 0;
};

}  // namespace voxloom::host
