#include "device/device.hpp"

#include <algorithm>

#include <voxloom/sdk/abi_struct.hpp>

#include "device/lane.hpp"
#include "device/program_cache.hpp"
#include "device/signal_guard.hpp"
#include "plugin/descriptors.hpp"
#include "threads/exit_guard.hpp"

namespace voxloom::host {

Device::Device(std::shared_ptr<Driver> driver, uint32_t index, DeviceSettings settings)
    : driver_(std::move(driver)),
      index_(index),
      settings_(std::move(settings)),
      info_(vx::widened(abi().device_info(driver_->handle(), index))),
      id_(native() ? abi().name : fmt::format("{}:{}", abi().name, index)),
      programs_(std::make_unique<ProgramCache>(*this, settings_.cache_folder)) {
  for (const char** text : {&info_.name, &info_.vendor, &info_.driver}) {
    *text = *text != nullptr ? *text : "";
  }
  if (!native()) {
    info_.features &= ~settings_.masked_features;
    return;
  }
  const void* table = abi().extension ? abi().extension(VX_EXTENSION_EVALUATOR) : nullptr;
  if (table == nullptr) {
    fail(Kind::plugin, "the native backend '{}' offers no {}", id_, VX_EXTENSION_EVALUATOR);
  }
  evaluator_ = vx::widened(static_cast<const vx_evaluator*>(table));
}

Device::~Device() {
  if (driver_->inherited()) {
    // Their destructors would call the driver.
    for (auto& [index, lane] : lanes_) {
      std::ignore = lane.release();
    }
    std::ignore = programs_.release();
    return;
  }
  lanes_.clear();
  programs_.reset();
  if (handle_ != nullptr) {
    abi().close(handle_);
  }
}

void Device::require_usable() const {
  if (driver_->inherited()) {
    fail(Kind::device, "cannot use {} or an image on it: {}", id_, fork_complaint(abi().name));
  }
}

void Device::note_failure(Kind kind) const {
  if (kind == Kind::out_of_memory || kind == Kind::device) {
    (kind == Kind::device ? last_failure_ : last_shortage_) = std::chrono::steady_clock::now();
  }
}

bool Device::has_failed_since(std::chrono::steady_clock::time_point time, Kind kind) const {
  return (kind == Kind::device ? last_failure_ : last_shortage_).load() >= time;
}

std::string Device::uuid() const {
  if (std::ranges::count(info_.uuid, 0) == std::ssize(info_.uuid)) {
    return "";
  }
  std::string text;
  for (size_t index = 0; index < std::size(info_.uuid); ++index) {
    const bool starts_group = index >= 4 && index <= 10 && index % 2 == 0;
    text += fmt::format("{}{:02x}", starts_group ? "-" : "", info_.uuid[index]);
  }
  return text;
}

int64_t Device::budget() const {
  // The rest is for the driver, the display and other programs.
  const auto most = static_cast<int64_t>(info_.memory / 10 * (is(VX_DEVICE_DISCRETE) ? 8 : 7));
  return settings_.memory > 0 ? std::min(settings_.memory, static_cast<int64_t>(info_.memory))
                              : most;
}

std::vector<voxloom::Device::Property> Device::properties() const {
  require_usable();
  using Properties = std::vector<voxloom::Device::Property>;
  Properties result;
  auto sink = vx::sized<vx_property_sink>();
  sink.self = &result;
  sink.add = [](void* self, const char* section, const char* name, const char* value) noexcept {
    static_cast<Properties*>(self)->push_back(
        {text_or_empty(section), text_or_empty(name), text_or_empty(value)});
  };
  const SignalGuard guard;
  call(abi().properties, driver_->handle(), index_, &sink);
  return result;
}

vx_driver* Device::driver() const {
  require_usable();
  return driver_->handle();
}

vx_device* Device::handle() {
  require_usable();
  const std::lock_guard lock(opening_.get());
  if (handle_ == nullptr) {
    const SignalGuard guard;
    const ExitGuard exit_guard(!native());
    vx_device* opened = nullptr;
    call(abi().open, driver_->handle(), index_, &opened);
    handle_ = opened;
  }
  return handle_;
}

Lane& Device::lane(size_t index) {
  require_usable();
  {
    const std::lock_guard lock(lanes_mutex_);
    if (const auto found = lanes_.find(index); found != lanes_.end()) {
      return *found->second;
    }
  }
  // If another thread makes the lane first, this one is dropped after the lock.
  auto fresh = std::make_unique<Lane>(*this);
  const std::lock_guard lock(lanes_mutex_);
  return *lanes_.try_emplace(index, std::move(fresh)).first->second;
}

std::vector<Lane*> Device::lanes() {
  require_usable();
  std::vector<Lane*> lanes;
  const std::lock_guard lock(lanes_mutex_);
  lanes.reserve(lanes_.size());
  for (const auto& [index, lane] : lanes_) {
    lanes.push_back(lane.get());
  }
  return lanes;
}

void Device::trim() { std::ranges::for_each(lanes(), &Lane::trim); }

void Device::finish() { std::ranges::for_each(lanes(), &Lane::finish); }

}  // namespace voxloom::host
