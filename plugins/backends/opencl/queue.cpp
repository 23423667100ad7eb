#include "queue.hpp"

#include <array>

using opencl::api;
using opencl::check;

namespace {

bool is_dense(const uint64_t* strides, const uint64_t* extent) {
  return (extent[1] == 1 || strides[0] == extent[0]) &&
         (extent[2] == 1 || strides[1] == extent[0] * extent[1]);
}

cl_int copy_run(cl_command_queue queue, const vx_copy& copy, size_t bytes) {
  if (const std::byte* data = copy.source->data()) {
    return api().clEnqueueWriteBuffer(queue, copy.target->handle(), CL_FALSE, copy.target_offset,
                                      bytes, data + copy.source_offset, 0, nullptr, nullptr);
  }
  if (std::byte* data = copy.target->data()) {
    return api().clEnqueueReadBuffer(queue, copy.source->handle(), CL_FALSE, copy.source_offset,
                                     bytes, data + copy.target_offset, 0, nullptr, nullptr);
  }
  return api().clEnqueueCopyBuffer(queue, copy.source->handle(), copy.target->handle(),
                                   copy.source_offset, copy.target_offset, bytes, 0, nullptr,
                                   nullptr);
}

/// One side of a strided copy. Drivers check even the strides of an axis of length one, so those
/// are replaced.
struct Box {
  Box(uint64_t offset, const uint64_t* strides, const uint64_t* extent)
      : row(extent[1] > 1 || extent[2] > 1 ? strides[0] : extent[0]),
        slice(extent[2] > 1 ? strides[1] : row * extent[1]),
        origin{offset % row, offset % slice / row, offset / slice} {}

  size_t row;
  size_t slice;
  std::array<size_t, 3> origin;
};

cl_int copy_box(cl_command_queue queue, const vx_copy& copy) {
  const Box from(copy.source_offset, copy.source_strides, copy.extent);
  const Box to(copy.target_offset, copy.target_strides, copy.extent);
  const std::array<size_t, 3> extent = {copy.extent[0], copy.extent[1], copy.extent[2]};
  if (const std::byte* data = copy.source->data()) {
    return api().clEnqueueWriteBufferRect(queue, copy.target->handle(), CL_FALSE, to.origin.data(),
                                          from.origin.data(), extent.data(), to.row, to.slice,
                                          from.row, from.slice, data, 0, nullptr, nullptr);
  }
  if (std::byte* data = copy.target->data()) {
    return api().clEnqueueReadBufferRect(queue, copy.source->handle(), CL_FALSE, from.origin.data(),
                                         to.origin.data(), extent.data(), from.row, from.slice,
                                         to.row, to.slice, data, 0, nullptr, nullptr);
  }
  return api().clEnqueueCopyBufferRect(queue, copy.source->handle(), copy.target->handle(),
                                       from.origin.data(), to.origin.data(), extent.data(),
                                       from.row, from.slice, to.row, to.slice, 0, nullptr, nullptr);
}

}  // namespace

void vx_event::wait(uint64_t* nanoseconds) const {
  cl_event event = handle.get();
  cl_int status = api().clWaitForEvents(1, &event);
  if (status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) {
    api().clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status,
                         nullptr);
  }
  check(status, "finish its work");
  if (nanoseconds != nullptr) {
    check(api().clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof(*nanoseconds),
                                        nanoseconds, nullptr),
          "read the device's clock");
  }
}

vx_queue::vx_queue(const vx_device& device)
    : handle_(opencl::create("make a queue", api().clCreateCommandQueue, device.context.get(),
                             device.adapter.id, CL_QUEUE_PROFILING_ENABLE)) {}

void vx_queue::copy(const vx_copy& copy) const {
  const size_t bytes = copy.extent[0] * copy.extent[1] * copy.extent[2];
  if (bytes == 0) {
    return;
  }
  const bool is_run =
      is_dense(copy.source_strides, copy.extent) && is_dense(copy.target_strides, copy.extent);
  check(is_run ? copy_run(handle(), copy, bytes) : copy_box(handle(), copy), "copy");
}

void vx_queue::fill(const vx_buffer& buffer, uint64_t offset, uint64_t bytes, uint32_t word) const {
  if (bytes > 0) {
    check(api().clEnqueueFillBuffer(handle(), buffer.handle(), &word, sizeof(word), offset, bytes,
                                    0, nullptr, nullptr),
          "fill a buffer");
  }
}

vx_event vx_queue::record() const {
  cl_event marker = nullptr;
  check(api().clEnqueueMarkerWithWaitList(handle(), 0, nullptr, &marker), "record an event");
  vx_event event{opencl::Owned<cl_event>(marker)};
  check(api().clFlush(handle()), "start its work");
  return event;
}

void vx_queue::follow(const vx_event& event) const {
  cl_event marker = event.handle.get();
  check(api().clEnqueueBarrierWithWaitList(handle(), 1, &marker, nullptr), "wait for an event");
}
