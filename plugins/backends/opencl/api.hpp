// The OpenCL loader's functions, found at run time so that the plugin loads without it.
#pragma once

#include <memory>
#include <string>

// The queries of later versions are only names; every function that is used is from 1.2.
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <CL/cl_ext.h>

#include <voxloom/sdk/error.hpp>

// clang-format off
#define OPENCL_FUNCTIONS(X) \
  X(clBuildProgram) X(clCreateBuffer) X(clCreateCommandQueue) X(clCreateContext) \
  X(clCreateKernel) X(clCreateProgramWithBinary) X(clCreateProgramWithSource) \
  X(clEnqueueBarrierWithWaitList) X(clEnqueueCopyBuffer) X(clEnqueueCopyBufferRect) \
  X(clEnqueueFillBuffer) X(clEnqueueMapBuffer) X(clEnqueueMarkerWithWaitList) \
  X(clEnqueueNDRangeKernel) X(clEnqueueReadBuffer) X(clEnqueueReadBufferRect) \
  X(clEnqueueUnmapMemObject) X(clEnqueueWriteBuffer) X(clEnqueueWriteBufferRect) X(clFinish) \
  X(clFlush) X(clGetDeviceIDs) X(clGetDeviceInfo) X(clGetEventInfo) X(clGetEventProfilingInfo) \
  X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetProgramBuildInfo) X(clGetProgramInfo) \
  X(clReleaseCommandQueue) X(clReleaseContext) X(clReleaseEvent) X(clReleaseKernel) \
  X(clReleaseMemObject) X(clReleaseProgram) X(clSetKernelArg) X(clWaitForEvents)
// clang-format on

namespace opencl {

struct Api {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a member's name.
#define OPENCL_MEMBER(name) decltype(&::name) name;
  OPENCL_FUNCTIONS(OPENCL_MEMBER)
#undef OPENCL_MEMBER
};

/// Opens the loader when first called, or throws and says what to install.
const Api& api();

std::string status_name(cl_int status);
/// Throws unless the status is CL_SUCCESS. `action` completes "OpenCL could not".
void check(cl_int status, const char* action);

struct Release {
  void operator()(cl_context handle) const { api().clReleaseContext(handle); }
  void operator()(cl_command_queue handle) const { api().clReleaseCommandQueue(handle); }
  void operator()(cl_mem handle) const { api().clReleaseMemObject(handle); }
  void operator()(cl_event handle) const { api().clReleaseEvent(handle); }
  void operator()(cl_program handle) const { api().clReleaseProgram(handle); }
  void operator()(cl_kernel handle) const { api().clReleaseKernel(handle); }
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

/// Calls a function whose last parameter receives the status, and owns its result.
template <class Function, class... Arguments>
auto create(const char* action, Function function, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  Owned<decltype(function(arguments..., &status))> handle(function(arguments..., &status));
  check(status, action);
  return handle;
}

/// The answer of a clGet*Info function, or nothing if the driver does not know the question.
template <class Function, class... Arguments>
std::string query_bytes(Function function, Arguments... arguments) {
  size_t size = 0;
  if (function(arguments..., 0, nullptr, &size) != CL_SUCCESS) {
    return "";
  }
  std::string bytes(size, '\0');
  return function(arguments..., size, bytes.data(), nullptr) == CL_SUCCESS ? bytes : "";
}

template <class Function, class... Arguments>
std::string query_text(Function function, Arguments... arguments) {
  std::string text = query_bytes(function, arguments...);
  text.erase(text.find_last_not_of(std::string_view(" \n\0", 3)) + 1);
  return text;
}

}  // namespace opencl
