// An open card, its clock and its memory.
#pragma once

#include <memory>
#include <mutex>

#include <voxloom/sdk/backend.hpp>

#include "driver.hpp"

namespace cuda {

/// Makes a context the thread's own, and then gives the program back the one that it had.
class Current {
 public:
  explicit Current(Context context) : pushed_(api().push_context(context) == 0) {}
  Current(const Current&) = delete;
  Current& operator=(const Current&) = delete;
  ~Current() {
    if (Context popped = nullptr; pushed_) {
      api().pop_context(&popped);
    }
  }

 private:
  bool pushed_;
};

/// Ends a handle with `destroy`, within its context.
template <class Handle>
std::shared_ptr<Handle> owned(Handle* handle, Context context, Status (*destroy)(Handle*)) {
  return {handle, [=](Handle* ended) {
            const Current current(context);
            destroy(ended);
          }};
}

using EventPointer = std::shared_ptr<OpaqueEvent>;

}  // namespace cuda

/// It uses the card's primary context, as CuPy and PyTorch do, so their memory is its own.
struct vx_device {
 public:
  explicit vx_device(const cuda::Adapter& its_adapter);

  [[nodiscard]] cuda::Context context() const { return context_.get(); }
  /// Of an event that has happened. The first that is asked about starts the clock.
  uint64_t nanoseconds_at(const cuda::EventPointer& event);

  const cuda::Adapter& adapter;

 private:
  std::shared_ptr<cuda::OpaqueContext> context_;
  std::mutex clock_mutex_;
  cuda::EventPointer landmark_;
  /// Earlier events may be asked about later, so the clock starts well above zero.
  int64_t landmark_nanoseconds_ = int64_t{1} << 50;
};

struct vx_buffer {
 public:
  vx_buffer(const vx_device& device, uint32_t memory, uint64_t bytes);
  vx_buffer(const vx_device&, vx::Adopted adopted)
      : address_(reinterpret_cast<cuda::Address>(adopted.native)) {}

  /// With unified addressing, pinned memory has one too.
  [[nodiscard]] cuda::Address address() const { return address_; }
  /// Null unless the buffer is pinned.
  [[nodiscard]] void* data() const { return pinned_; }

 private:
  cuda::Address address_ = 0;
  void* pinned_ = nullptr;
  std::shared_ptr<void> owner_;
};
