#include "device.hpp"

#include <algorithm>
#include <cmath>

using cuda::api;
using cuda::check;

vx_device::vx_device(const cuda::Adapter& its_adapter) : adapter(its_adapter) {
  cuda::Context context = nullptr;
  check(api().retain_context(&context, adapter.id), "open " + adapter.name);
  context_ = {context, [id = adapter.id](cuda::Context) { api().release_context(id); }};
}

uint64_t vx_device::nanoseconds_at(const cuda::EventPointer& event) {
  const std::lock_guard lock(clock_mutex_);
  landmark_ = landmark_ ? landmark_ : event;
  float milliseconds = 0;
  check(api().elapsed_ms(&milliseconds, landmark_.get(), event.get()), "read the device's clock");
  const int64_t nanoseconds = landmark_nanoseconds_ + std::llround(milliseconds * 1e6);
  // A float loses microseconds after some seconds.
  if (milliseconds > 1000) {
    landmark_ = event;
    landmark_nanoseconds_ = nanoseconds;
  }
  return nanoseconds;
}

vx_buffer::vx_buffer(const vx_device& device, uint32_t memory, uint64_t bytes) {
  const cuda::Current current(device.context());
  const std::string action = vx::text("allocate ", bytes, " bytes on ", device.adapter.name);
  const size_t size = std::max<size_t>(bytes, 1);
  if (memory == VX_MEMORY_PINNED) {
    check(api().allocate_pinned(&pinned_, size, 0), action);
    address_ = reinterpret_cast<cuda::Address>(pinned_);
    owner_ = cuda::owned(pinned_, device.context(), api().free_pinned);
  } else {
    check(api().allocate(&address_, size), action);
    owner_ = {nullptr, [context = device.context(), address = address_](void*) {
                const cuda::Current own(context);
                api().free(address);
              }};
  }
}
