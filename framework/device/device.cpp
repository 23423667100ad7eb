#include "device/device.hpp"

#include <algorithm>

#include <voxloom/sdk/abi_struct.hpp>

#include "device/lane.hpp"
#include "device/program_cache.hpp"
#include "device/signal_guard.hpp"
#include "plugin/descriptors.hpp"

namespace voxloom::host {

Device::Device(std::shared_ptr<Driver> driver, uint32_t index, DeviceSettings settings)
    : driver_(std::move(driver)),
      index_(index),
      settings_(std::move(settings)),
      info_(vx::widened(abi().device_info(driver_->handle(), index))),
      id_(native() ? abi().name : fmt::format("{}:{}", abi().name, index)) {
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
  lanes_.clear();
  programs_.reset();
  if (handle_ != nullptr) {
    abi().close(handle_);
  }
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

bool Device::is_open() const {
  const std::lock_guard lock(mutex_);
  return handle_ != nullptr;
}

vx_device* Device::handle() {
  const std::lock_guard lock(mutex_);
  if (handle_ == nullptr) {
    const SignalGuard guard;
    vx_device* opened = nullptr;
    call(abi().open, driver_->handle(), index_, &opened);
    handle_ = opened;
  }
  return handle_;
}

Lane& Device::lane(size_t index) {
  const std::lock_guard lock(mutex_);
  while (lanes_.size() <= index) {
    lanes_.push_back(std::make_unique<Lane>(*this));
  }
  return *lanes_[index];
}

ProgramCache& Device::programs() {
  const std::lock_guard lock(mutex_);
  if (!programs_) {
    programs_ = std::make_unique<ProgramCache>(*this, settings_.cache_folder);
  }
  return *programs_;
}

void Device::trim() {
  const std::lock_guard lock(mutex_);
  for (const auto& lane : lanes_) {
    lane->trim();
  }
}

}  // namespace voxloom::host
