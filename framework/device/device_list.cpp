#include "device/device_list.hpp"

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

Devices DeviceList::of_backend(const std::string& backend) {
  const std::lock_guard lock(mutex_);
  if (!backends_.contains(backend)) {
    backends_[backend] = start(backend);
  }
  return backends_[backend].devices;
}

Devices DeviceList::all() {
  Devices devices;
  for (const std::string& backend : backends()) {
    std::ranges::copy(of_backend(backend), std::back_inserter(devices));
  }
  return devices;
}

DevicePointer DeviceList::native() {
  for (const Offer& offer : registry_.offers(Offer::Kind::backend)) {
    if (offer.has("native")) {
      if (const Devices devices = of_backend(offer.name); !devices.empty()) {
        return devices.front();
      }
      fail(Kind::plugin, "the CPU backend did not start: {}", absent()[offer.name]);
    }
  }
  fail(Kind::plugin, "the CPU backend is missing from {}; install Voxloom again",
       bundled_plugin_folder().string());
}

Devices DeviceList::started() {
  const std::lock_guard lock(mutex_);
  Devices devices;
  for (const auto& [name, backend] : backends_) {
    std::ranges::copy(backend.devices, std::back_inserter(devices));
  }
  return devices;
}

std::map<std::string, std::string> DeviceList::absent() {
  all();
  const std::lock_guard lock(mutex_);
  std::map<std::string, std::string> reasons;
  for (const auto& [name, backend] : backends_) {
    if (backend.devices.empty()) {
      reasons[name] = backend.absence;
    }
  }
  return reasons;
}

}  // namespace voxloom::host
