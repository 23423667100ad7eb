#include "queue.hpp"

using cuda::api;
using cuda::check;
using cuda::Current;

namespace {

constexpr unsigned independent_of_the_default_stream = 1;
constexpr uint64_t largest_pitch = INT32_MAX;

cuda::BoxCopy::Side side_of(const vx_buffer& buffer, uint64_t offset, const uint64_t* strides,
                            const uint64_t* extent) {
  const uint64_t pitch = extent[1] > 1 || extent[2] > 1 ? strides[0] : extent[0];
  return {.address = buffer.address() + offset,
          .pitch = pitch,
          .height = extent[2] > 1 ? strides[1] / pitch : extent[1]};
}

}  // namespace

void vx_event::wait(uint64_t* nanoseconds) const {
  const Current current(device.context());
  check(api().wait(handle.get()), "finish its work");
  if (nanoseconds != nullptr) {
    *nanoseconds = device.nanoseconds_at(handle);
  }
}

vx_queue::vx_queue(vx_device& device) : device_(device) {
  const Current current(device.context());
  cuda::Stream stream = nullptr;
  check(api().create_stream(&stream, independent_of_the_default_stream), "make a stream");
  stream_ = cuda::owned(stream, device.context(), api().destroy_stream);
}

void vx_queue::copy(const vx_copy& copy) const {
  const auto [width, height, depth] = copy.extent;
  if (width * height * depth == 0) {
    return;
  }
  const Current current(device_.context());
  const auto from = side_of(*copy.source, copy.source_offset, copy.source_strides, copy.extent);
  const auto to = side_of(*copy.target, copy.target_offset, copy.target_strides, copy.extent);
  if (from.pitch == width && to.pitch == width && from.height == height && to.height == height) {
    check(api().copy(to.address, from.address, width * height * depth, stream()), "copy");
  } else if (from.pitch <= largest_pitch && to.pitch <= largest_pitch) {
    const cuda::BoxCopy box = {from, to, width, height, depth};
    check(api().copy_box(&box, stream()), "copy");
  } else {
    for (uint64_t row = 0; row < height * depth; ++row) {
      const auto start = [&, rows = height](const cuda::BoxCopy::Side& side) {
        return side.address + (row / rows * side.height + row % rows) * side.pitch;
      };
      check(api().copy(start(to), start(from), width, stream()), "copy");
    }
  }
}

void vx_queue::fill(const vx_buffer& buffer, uint64_t offset, uint64_t bytes, uint32_t word) const {
  const Current current(device_.context());
  check(api().fill(buffer.address() + offset, word, bytes / sizeof(word), stream()),
        "fill a buffer");
}

vx_event vx_queue::record() const {
  const Current current(device_.context());
  cuda::Event handle = nullptr;
  check(api().create_event(&handle, 0), "make an event");
  vx_event event{device_, cuda::owned(handle, device_.context(), api().destroy_event)};
  check(api().record(handle, stream()), "record an event");
  return event;
}

void vx_queue::follow(const vx_event& event) const {
  const Current current(device_.context());
  check(api().follow(stream(), event.handle.get(), 0), "wait for an event");
}
