#include "device/device_list.hpp"

#include <algorithm>

#include "plugin/library.hpp"

namespace voxloom::host {

Names DeviceList::backends() {
  auto offers = registry_.offers(Offer::Kind::backend);
  std::ranges::stable_partition(offers, [](const Offer& offer) { return offer.has("native"); });
  return names_of(offers);
}

DeviceList::Backend DeviceList::start(const std::string& name) {
  try {
    const auto driver = std::make_shared<Driver>(*registry_.backend(name), services_);
    Devices devices;
    while (driver->abi().device_info(driver->handle(), devices.size()) != nullptr) {
      devices.push_back(std::make_shared<Device>(driver, devices.size(), settings_));
    }
    return {devices, devices.empty() ? "it has no device" : ""};
  } catch (...) {
    return {{}, current_error().what()};
  }
}

DeviceList::Backend DeviceList::backend(const std::string& name) {
  if (is_inherited(name)) {
    return {{}, fork_complaint(name)};
  }
  std::unique_lock lock(mutex_);
  std::mutex& starting = starting_[name].get();
  lock.unlock();
  const std::lock_guard start_lock(starting);
  lock.lock();
  if (!backends_.contains(name)) {
    lock.unlock();
    Backend fresh = start(name);
    lock.lock();
    backends_[name] = std::move(fresh);
  }
  return backends_[name];
}

Devices DeviceList::all() {
  Devices devices;
  for (const std::string& name : backends()) {
    std::ranges::copy(of_backend(name), std::back_inserter(devices));
  }
  return devices;
}

DevicePointer DeviceList::native() {
  for (const Offer& offer : registry_.offers(Offer::Kind::backend)) {
    if (offer.has("native")) {
      if (const Devices devices = of_backend(offer.name); !devices.empty()) {
        return devices.front();
      }
      fail(Kind::plugin, "the CPU backend did not start: {}", backend(offer.name).absence);
    }
  }
  fail(Kind::plugin, "the CPU backend is missing from {}; install Voxloom again",
       bundled_plugin_folder().string());
}

Devices DeviceList::started() {
  const std::lock_guard lock(mutex_);
  Devices devices;
  for (const auto& [name, known] : backends_) {
    if (!is_inherited(name)) {
      std::ranges::copy(known.devices, std::back_inserter(devices));
    }
  }
  return devices;
}

std::map<std::string, std::string> DeviceList::absent() {
  std::map<std::string, std::string> reasons;
  for (const std::string& name : backends()) {
    if (const Backend known = backend(name); known.devices.empty()) {
      reasons[name] = known.absence;
    }
  }
  return reasons;
}

}  // namespace voxloom::host
