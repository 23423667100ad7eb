// The devices of all backends. A backend starts when one of its devices is first asked for.
#pragma once

#include <map>

#include "device/device.hpp"
#include "plugin/registry.hpp"

namespace voxloom::host {

using Devices = std::vector<DevicePointer>;

/// Any thread may use it, and a backend that is starting does not hold up the native one. An
/// inherited backend is absent.
class DeviceList {
 public:
  DeviceList(Registry& registry, std::shared_ptr<Services> services, DeviceSettings settings)
      : registry_(registry), services_(std::move(services)), settings_(std::move(settings)) {}

  /// The native one comes first.
  Names backends();
  Devices of_backend(const std::string& name) { return backend(name).devices; }
  Devices all();
  DevicePointer native();
  /// Those of the backends that have started so far.
  Devices started();
  /// Why each backend without a device has none.
  std::map<std::string, std::string> absent();

 private:
  struct Backend {
    Devices devices;
    std::string absence;
  };

  Backend start(const std::string& name);
  Backend backend(const std::string& name);

  Registry& registry_;
  std::shared_ptr<Services> services_;
  DeviceSettings settings_;
  ForkSafeMutex mutex_;
  std::map<std::string, PerProcess<std::mutex>> starting_;
  std::map<std::string, Backend> backends_;
};

}  // namespace voxloom::host
