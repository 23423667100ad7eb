#include "device/buffer_pool.hpp"

#include <algorithm>
#include <utility>

namespace voxloom::host {

std::optional<BufferPool::Block> BufferPool::remove(std::vector<Block>::iterator block) {
  if (block == idle_.end()) {
    return std::nullopt;
  }
  Block taken = {block->handle, block->data, block->bytes};
  idle_.erase(block);
  in_use_ += taken.bytes;
  most_in_use_ = std::max(most_in_use_, in_use_);
  return taken;
}

bool BufferPool::has_room_for(int64_t bytes) const {
  // A pipeline's buffers differ in size, so running it again without a new allocation takes more
  // than it ever uses at once.
  const int64_t needed = std::max(most_in_use_, in_use_ + bytes);
  constexpr size_t most_blocks = 256;
  return total_ + bytes <= std::min(limit_.load(), 3 * needed + (int64_t{16} << 20)) &&
         idle_.size() <= most_blocks;
}

std::optional<BufferPool::Block> BufferPool::take(int64_t bytes) {
  const std::lock_guard lock(mutex_);
  const int64_t largest = bytes + bytes / 4 + 4096;
  const bool spares = has_room_for(bytes);
  auto best = idle_.end();
  for (auto block = idle_.begin(); block != idle_.end(); ++block) {
    const bool fits =
        block->bytes >= bytes && block->bytes <= largest && (block->contents.empty() || !spares);
    if (fits && (best == idle_.end() || block->bytes <= best->bytes)) {
      best = block;
    }
  }
  return remove(best);
}

std::optional<BufferPool::Block> BufferPool::take_holding(std::string_view contents) {
  const std::lock_guard lock(mutex_);
  return remove(std::ranges::find(idle_, contents, &Block::contents));
}

std::vector<BufferPool::Block> BufferPool::make_room(int64_t bytes) {
  const std::lock_guard lock(mutex_);
  std::vector<Block> surplus;
  while (!idle_.empty() && !has_room_for(bytes)) {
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

void BufferPool::give_back(Block block) {
  const std::lock_guard lock(mutex_);
  in_use_ -= block.bytes;
  idle_.push_back(std::move(block));
  // Contents that never come again must not cost a new block each.
  constexpr ptrdiff_t most_known = 32;
  const auto is_known = [](const Block& each) { return !each.contents.empty(); };
  if (is_known(idle_.back()) && std::ranges::count_if(idle_, is_known) > most_known) {
    std::ranges::find_if(idle_, is_known)->contents = std::string();
  }
}

std::vector<BufferPool::Block> BufferPool::take_all_idle() {
  const std::lock_guard lock(mutex_);
  total_ = in_use_;
  return std::exchange(idle_, {});
}

}  // namespace voxloom::host
