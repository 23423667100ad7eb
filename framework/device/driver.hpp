// A backend that has been started.
#pragma once

#include <memory>

#include <voxloom/abi/backend.h>

#include "diagnostics/wording.hpp"
#include "plugin/services.hpp"

namespace voxloom::host {

/// The backends, native ones apart, that this process's forebears started before they forked.
Names inherited_backends();
bool is_inherited(const std::string& backend);
/// Why such a backend cannot be used, and the remedy.
std::string fork_complaint(const std::string& backend);

class Driver {
 public:
  /// Throws the backend's reason if it has no usable device. It must not be inherited.
  Driver(const vx_backend& backend, std::shared_ptr<Services> services);
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  ~Driver();

  [[nodiscard]] const vx_backend& abi() const { return backend_; }
  [[nodiscard]] vx_driver* handle() const { return handle_; }
  [[nodiscard]] Services& services() const { return *services_; }
  /// Whether a fork has cut it off from its threads and its device, so that nothing may call it.
  [[nodiscard]] bool inherited() const { return !native() && generation_ != fork_generation(); }

 private:
  [[nodiscard]] bool native() const { return (backend_.flags & VX_BACKEND_NATIVE) != 0; }

  uint32_t generation_ = fork_generation();
  vx_backend backend_;
  std::shared_ptr<Services> services_;
  vx_driver* handle_ = nullptr;
};

}  // namespace voxloom::host
