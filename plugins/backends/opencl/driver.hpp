// The devices of all OpenCL platforms.
#pragma once

#include <deque>

#include <voxloom/abi/backend.h>

#include "api.hpp"

namespace opencl {

/// A device before it is opened. `info` points into it, so it stays where it is.
struct Adapter {
  Adapter(cl_platform_id its_platform, cl_device_id device);
  Adapter(const Adapter&) = delete;
  Adapter& operator=(const Adapter&) = delete;

  /// Zero if the driver does not know the question.
  template <class T>
  [[nodiscard]] T number(cl_device_info question) const {
    T value{};
    api().clGetDeviceInfo(id, question, sizeof(T), &value, nullptr);
    return value;
  }
  [[nodiscard]] std::string text(cl_device_info question) const {
    return query_text(api().clGetDeviceInfo, id, question);
  }
  [[nodiscard]] bool has_extension(const std::string& extension) const;

  cl_platform_id platform;
  cl_device_id id;
  std::string name;
  std::string vendor;
  std::string driver;
  vx_device_info info;
};

void report_properties(const Adapter& adapter, const vx_property_sink* sink);

}  // namespace opencl

struct vx_driver {
  /// Throws if there is no usable device.
  explicit vx_driver(const vx_host* host);

  std::deque<opencl::Adapter> adapters;
};
