// The cards that the CUDA driver sees.
#pragma once

#include <deque>

#include <voxloom/abi/backend.h>

#include "api.hpp"

namespace cuda {

/// A card before it is opened. `info` points into it, so it stays where it is.
struct Adapter {
  explicit Adapter(int ordinal);
  Adapter(const Adapter&) = delete;
  Adapter& operator=(const Adapter&) = delete;

  /// By CUdevice_attribute; zero if the driver does not know it.
  [[nodiscard]] int attribute(int number) const;

  int id = 0;
  /// 90 for compute capability 9.0.
  int architecture = 0;
  std::string name;
  std::string driver;
  vx_device_info info;
};

void report_properties(const Adapter& adapter, const vx_property_sink* sink);

}  // namespace cuda

struct vx_driver {
  /// Throws if there is no card or no compiler.
  explicit vx_driver(const vx_host* host);

  std::deque<cuda::Adapter> adapters;
};
