// A backend that has been started.
#pragma once

#include <memory>

#include <voxloom/abi/backend.h>

#include "plugin/services.hpp"

namespace voxloom::host {

class Driver {
 public:
  /// Throws the backend's reason if it has no usable device.
  Driver(const vx_backend& backend, std::shared_ptr<Services> services);
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  ~Driver();

  [[nodiscard]] const vx_backend& abi() const { return backend_; }
  [[nodiscard]] vx_driver* handle() const { return handle_; }
  [[nodiscard]] Services& services() const { return *services_; }

 private:
  vx_backend backend_;
  std::shared_ptr<Services> services_;
  vx_driver* handle_ = nullptr;
};

}  // namespace voxloom::host
