#include "device.hpp"

#include <algorithm>
#include <array>

using opencl::api;

vx_device::vx_device(const opencl::Adapter& its_adapter) : adapter(its_adapter) {
  const std::array<cl_context_properties, 3> properties = {
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(adapter.platform), 0};
  context = opencl::create("open the device", api().clCreateContext, properties.data(), 1,
                           &adapter.id, nullptr, nullptr);
  housekeeping =
      opencl::create("make a queue", api().clCreateCommandQueue, context.get(), adapter.id, 0);
}

vx_buffer::vx_buffer(const vx_device& device, uint32_t memory, uint64_t bytes)
    : housekeeping_(device.housekeeping.get()) {
  const bool is_pinned = memory == VX_MEMORY_PINNED;
  const cl_uint word = 0;
  const size_t size = std::max<size_t>(bytes, sizeof(word));
  cl_int status = CL_SUCCESS;
  handle_.reset(api().clCreateBuffer(device.context.get(),
                                     CL_MEM_READ_WRITE | (is_pinned ? CL_MEM_ALLOC_HOST_PTR : 0),
                                     size, nullptr, &status));
  if (status == CL_SUCCESS && is_pinned) {
    // Drivers recognise the mapped address in a read or write, and transfer without a copy.
    pinned_ = static_cast<std::byte*>(api().clEnqueueMapBuffer(housekeeping_, handle(), CL_TRUE,
                                                               CL_MAP_READ | CL_MAP_WRITE, 0, size,
                                                               0, nullptr, nullptr, &status));
  } else if (status == CL_SUCCESS) {
    // Drivers allocate at first use. The host can only recover from a shortage that shows here.
    status = api().clEnqueueWriteBuffer(housekeeping_, handle(), CL_TRUE, 0, sizeof(word), &word, 0,
                                        nullptr, nullptr);
    // A blocking write may return before it lands, and would then overtake another queue's.
    status = status == CL_SUCCESS ? api().clFinish(housekeeping_) : status;
  }
  if (status == CL_OUT_OF_RESOURCES || status == CL_MAP_FAILURE) {
    status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
  }
  if (status != CL_SUCCESS) {
    opencl::check(status, vx::text("allocate ", bytes, " bytes on ", device.adapter.name).c_str());
  }
}

vx_buffer::~vx_buffer() {
  if (pinned_ != nullptr) {
    api().clEnqueueUnmapMemObject(housekeeping_, handle(), pinned_, 0, nullptr, nullptr);
    api().clFinish(housekeeping_);
  }
}
