// What a context holds.
#pragma once

#include <voxloom/context.hpp>

#include "device/selector.hpp"
#include "plan/plan.hpp"

namespace voxloom::host {

/// Any thread may use it.
class Runtime {
 public:
  /// `options` has the environment's values and the defaults filled in.
  explicit Runtime(const Options& options, uint32_t masked_features);

  [[nodiscard]] const Options& options() const { return options_; }
  Services& services() { return *services_; }
  Registry& registry() { return registry_; }
  DeviceList& devices() { return devices_; }

  void set_selector(const std::string& selector);
  /// The devices for a job on which a GPU would save so many seconds.
  Devices devices_for(double saving);
  [[nodiscard]] double saving_of(const Graph& graph) const;
  [[nodiscard]] PlanRequest request_for(Devices devices) const {
    return {std::move(devices), options_.fallback, options_.fuse, options_.guard_memory};
  }

 private:
  Options options_;
  std::shared_ptr<Services> services_;
  Registry registry_;
  DeviceList devices_;
  ForkSafeMutex mutex_;
  std::string selector_;
};

}  // namespace voxloom::host
