// One device of one backend. It is opened when first used.
#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include <voxloom/abi/evaluator.h>
#include <voxloom/device.hpp>

#include "device/driver.hpp"
#include "plugin/sink.hpp"

namespace voxloom::host {

class Lane;
class ProgramCache;

struct DeviceSettings {
  std::filesystem::path cache_folder;
  /// Working memory on each device, or 0 for most of what it has.
  int64_t memory = 0;
  /// The VX_FEATURE_* that devices are taken to lack.
  uint32_t masked_features = 0;
};

/// Any thread may use it. If its driver is inherited, whatever would call the driver throws.
class Device : public std::enable_shared_from_this<Device> {
 public:
  Device(std::shared_ptr<Driver> driver, uint32_t index, DeviceSettings settings);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  [[nodiscard]] const std::string& id() const { return id_; }
  [[nodiscard]] const vx_device_info& info() const { return info_; }
  [[nodiscard]] bool is(uint32_t flag) const { return (info_.flags & flag) != 0; }
  [[nodiscard]] bool native() const { return is(VX_DEVICE_NATIVE); }
  [[nodiscard]] bool has(uint32_t feature) const { return (info_.features & feature) != 0; }
  /// Empty when the driver gives none.
  [[nodiscard]] std::string uuid() const;
  /// The working memory that a plan may take.
  [[nodiscard]] int64_t budget() const;
  [[nodiscard]] std::vector<voxloom::Device::Property> properties() const;

  [[nodiscard]] const vx_backend& abi() const { return driver_->abi(); }
  [[nodiscard]] Services& services() const { return driver_->services(); }
  [[nodiscard]] bool is_open() const { return handle_ != nullptr; }
  vx_device* handle();
  [[nodiscard]] vx_driver* driver() const;
  [[nodiscard]] uint32_t index() const { return index_; }
  /// Lane 0 serves all work but that on tiles.
  Lane& lane(size_t index = 0);
  ProgramCache& programs() { return *programs_; }
  /// Of a native device.
  [[nodiscard]] const vx_evaluator& evaluator() const { return evaluator_; }
  /// Gives the idle buffers of every lane back to the driver.
  void trim();
  /// Waits for the work of every lane.
  void finish();

  /// Calls a function of the backend that ends with a sink, and throws if it fails.
  template <class Function, class... Arguments>
  void call(Function function, Arguments... arguments) const {
    Sink sink(services(), id_);
    if (const vx_status status = function(arguments..., sink.abi()); status != VX_OK) {
      note_failure(kind_of(status));
      sink.check(status);
    }
  }
  /// These two count Kind::out_of_memory and Kind::device, each apart.
  void note_failure(Kind kind) const;
  [[nodiscard]] bool has_failed_since(std::chrono::steady_clock::time_point time, Kind kind) const;

 private:
  void require_usable() const;
  std::vector<Lane*> lanes();

  std::shared_ptr<Driver> driver_;
  uint32_t index_;
  DeviceSettings settings_;
  vx_device_info info_;
  std::string id_;
  vx_evaluator evaluator_{};

  mutable std::atomic<std::chrono::steady_clock::time_point> last_shortage_{};
  mutable std::atomic<std::chrono::steady_clock::time_point> last_failure_{};

  PerProcess<std::mutex> opening_;
  std::atomic<vx_device*> handle_ = nullptr;
  std::unique_ptr<ProgramCache> programs_;
  /// Guards the map alone. Lanes are made and used without it, and stay as long as the device.
  ForkSafeMutex lanes_mutex_;
  std::map<size_t, std::unique_ptr<Lane>> lanes_;
};

using DevicePointer = std::shared_ptr<Device>;

}  // namespace voxloom::host
