// A queue of a device, with the buffers that it reuses.
#pragma once

#include <functional>
#include <span>

#include "device/buffer.hpp"
#include "device/buffer_pool.hpp"
#include "device/device.hpp"

namespace voxloom::host {

class Staging;

/// The end of some queued work.
using Event = std::shared_ptr<vx_event>;

/// Moves `count` bytes, from `first` on, between a transfer's host side and pinned memory.
using HostSide = std::function<void(int64_t first, int64_t count, std::byte* pinned)>;

/// Its commands run in order, so a buffer may be dropped, and then reused, while commands that use
/// it are still queued. Work on another lane must have ended before the buffer is dropped. Any
/// thread may use it.
class Lane {
 public:
  explicit Lane(Device& device);
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;
  ~Lane();

  [[nodiscard]] Device& device() const { return device_; }

  /// Not cleared.
  BufferPointer allocate(int64_t bytes);
  /// An idle buffer that was dropped with these contents, which are not empty, or else null.
  BufferPointer holding(std::string_view contents);
  /// Gives idle buffers back to the driver.
  void trim();
  /// Idle buffers are kept while all of the lane's buffers together stay within `bytes`.
  void limit_idle_buffers(int64_t bytes) { pool_.set_limit(bytes); }

  void fill(const Buffer& buffer, int64_t bytes, uint32_t word);
  void copy(const vx_copy& copy);
  void launch(vx_program* program, std::span<const vx_slot_value> values, const uint32_t* groups);
  /// These two are for devices that are not native, and are done with the host side on return.
  void upload(const Buffer& target, int64_t offset, int64_t bytes, const HostSide& pack);
  void download(const Buffer& source, int64_t offset, int64_t bytes, const HostSide& unpack);

  Event record();
  /// Unless null, `nanoseconds` receives the event's time on the device's clock.
  void wait(const Event& event, uint64_t* nanoseconds = nullptr);
  void finish() { wait(record()); }

 private:
  BufferPool::Block new_block(int64_t bytes);
  BufferPointer lend(const BufferPool::Block& block, int64_t bytes);
  void release(const std::vector<BufferPool::Block>& blocks);
  Staging& staging();

  Device& device_;
  vx_device* handle_;
  vx_queue* queue_ = nullptr;
  PerProcess<std::recursive_mutex> mutex_;
  BufferPool pool_;
  std::unique_ptr<Staging> staging_;
};

}  // namespace voxloom::host
