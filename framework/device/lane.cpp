#include "device/lane.hpp"

#include <voxloom/sdk/image.hpp>

#include "device/staging.hpp"

namespace voxloom::host {

Lane::Lane(Device& device) : device_(device), handle_(device.handle()), pool_(device.budget()) {
  device_.call(device_.abi().create_queue, handle_, &queue_);
}

Lane::~Lane() {
  try {
    finish();
  } catch (...) {  // NOLINT(bugprone-empty-catch): a lost device has no work left either.
  }
  staging_.reset();
  for (const auto& block : pool_.take_all_idle()) {
    device_.abi().release(handle_, block.handle);
  }
  device_.abi().destroy_queue(queue_);
}

BufferPool::Block Lane::new_block(int64_t bytes) {
  BufferPool::Block block{.bytes = bytes};
  const auto allocate = [&] {
    device_.call(device_.abi().allocate, handle_, VX_MEMORY_DEVICE, bytes, &block.handle,
                 &block.data);
  };
  release(pool_.make_room(bytes));
  try {
    allocate();
  } catch (const Error& error) {
    if (error.kind() != Kind::out_of_memory) {
      throw;
    }
    device_.trim();
    allocate();
  }
  pool_.add(block);
  return block;
}

BufferPointer Lane::lend(const BufferPool::Block& block, int64_t bytes) {
  auto* data = static_cast<std::byte*>(block.data);
  return {new Buffer{device_.shared_from_this(), block.handle, data, bytes},
          [this, whole = block.bytes](const Buffer* buffer) {
            pool_.give_back({buffer->handle, buffer->data, whole, std::move(buffer->contents)});
            delete buffer;
          }};
}

BufferPointer Lane::allocate(int64_t bytes) {
  const int64_t rounded = vx::round_up(std::max<int64_t>(bytes, 1), 256);
  const auto reused = pool_.take(rounded);
  return lend(reused ? *reused : new_block(rounded), bytes);
}

BufferPointer Lane::holding(std::string_view contents) {
  const auto block = pool_.take_holding(contents);
  return block ? lend(*block, std::ssize(contents)) : nullptr;
}

void Lane::release(const std::vector<BufferPool::Block>& blocks) {
  if (blocks.empty()) {
    return;
  }
  const Event end = record();
  const auto release_all = [&] {
    for (const auto& block : blocks) {
      device_.abi().release(handle_, block.handle);
    }
  };
  try {
    wait(end);
  } catch (...) {
    release_all();  // Work that has failed has ended too, and the pool no longer knows the blocks.
    throw;
  }
  release_all();
}

void Lane::trim() { release(pool_.take_all_idle()); }

void Lane::fill(const Buffer& buffer, int64_t bytes, uint32_t word) {
  const std::lock_guard lock(mutex_.get());
  device_.call(device_.abi().fill, queue_, buffer.handle, 0, vx::round_up(bytes, 4), word);
  if (device_.native()) {
    finish();  // Host code goes on to use the memory without the queue.
  }
}

void Lane::copy(const vx_copy& copy) {
  const std::lock_guard lock(mutex_.get());
  device_.call(device_.abi().copy, queue_, &copy);
}

void Lane::launch(vx_program* program, std::span<const vx_slot_value> values,
                  const uint32_t* groups) {
  std::vector<const vx_slot_value*> list;
  for (const vx_slot_value& value : values) {
    list.push_back(&value);
  }
  list.push_back(nullptr);
  const std::lock_guard lock(mutex_.get());
  device_.call(device_.abi().launch, queue_, program, list.data(), groups);
}

Staging& Lane::staging() {
  if (!staging_) {
    staging_ = std::make_unique<Staging>(*this, handle_);
  }
  return *staging_;
}

void Lane::upload(const Buffer& target, int64_t offset, int64_t bytes, const HostSide& pack) {
  const std::lock_guard lock(mutex_.get());
  staging().upload(target.handle, offset, bytes, pack);
}

void Lane::download(const Buffer& source, int64_t offset, int64_t bytes, const HostSide& unpack) {
  const std::lock_guard lock(mutex_.get());
  staging().download(source.handle, offset, bytes, unpack);
}

Event Lane::record() {
  const std::lock_guard lock(mutex_.get());
  vx_event* event = nullptr;
  device_.call(device_.abi().record, queue_, &event);
  return {event, device_.abi().destroy_event};
}

void Lane::wait(const Event& event, uint64_t* nanoseconds) {
  device_.call(device_.abi().wait, event.get(), nanoseconds);
}

}  // namespace voxloom::host
