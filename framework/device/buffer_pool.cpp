#include "device/buffer_pool.hpp"

#include <algorithm>
#include <utility>

namespace voxloom::host {

std::optional<BufferPool::Block> BufferPool::take(int64_t bytes) {
  const std::lock_guard lock(mutex_);
  const int64_t largest = bytes + bytes / 4 + 4096;
  auto best = idle_.end();
  for (auto block = idle_.begin(); block != idle_.end(); ++block) {
    const bool fits = block->bytes >= bytes && block->bytes <= largest;
    if (fits && (best == idle_.end() || block->bytes <= best->bytes)) {
      best = block;
    }
  }
  if (best == idle_.end()) {
    return std::nullopt;
  }
  const Block block = *best;
  idle_.erase(best);
  in_use_ += block.bytes;
  most_in_use_ = std::max(most_in_use_, in_use_);
  return block;
}

std::vector<BufferPool::Block> BufferPool::make_room(int64_t bytes) {
  const std::lock_guard lock(mutex_);
  // A pipeline's buffers differ in size, so running it again without a new allocation takes more
  // than it ever uses at once.
  const int64_t needed = std::max(most_in_use_, in_use_ + bytes);
  const int64_t allowed = std::min(limit_.load(), 3 * needed + (int64_t{16} << 20));
  constexpr size_t most_blocks = 256;
  std::vector<Block> surplus;
  while (!idle_.empty() && (total_ + bytes > allowed || idle_.size() > most_blocks)) {
    surplus.push_back(idle_.front());
    total_ -= idle_.front().bytes;
    idle_.erase(idle_.begin());
  }
  return surplus;
}

void BufferPool::add(const Block& block) {
  const std::lock_guard lock(mutex_);
  total_ += block.bytes;
  in_use_ += block.bytes;
  most_in_use_ = std::max(most_in_use_, in_use_);
}

void BufferPool::give_back(const Block& block) {
  const std::lock_guard lock(mutex_);
  in_use_ -= block.bytes;
  idle_.push_back(block);
}

std::vector<BufferPool::Block> BufferPool::take_all_idle() {
  const std::lock_guard lock(mutex_);
  total_ = in_use_;
  return std::exchange(idle_, {});
}

}  // namespace voxloom::host
