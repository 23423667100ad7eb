#include "device/selector.hpp"

#include <algorithm>
#include <sstream>

namespace voxloom::host {
namespace {

/// Lower is better.
int rank(const DevicePointer& device) {
  if (device->is(VX_DEVICE_GPU)) {
    return device->is(VX_DEVICE_DISCRETE) ? 0 : 1;
  }
  return device->native() ? 2 : 3;
}

bool same_card(const Device& a, const Device& b) {
  if (!a.uuid().empty() && !b.uuid().empty()) {
    return a.uuid() == b.uuid();
  }
  return std::string_view(a.abi().name) != b.abi().name &&
         std::string_view(a.info().name) == b.info().name;
}

/// Each card once, the best first.
Devices distinct_gpus(const Devices& devices) {
  Devices gpus;
  for (const DevicePointer& device : devices) {
    const auto same = [&](const DevicePointer& known) { return same_card(*known, *device); };
    if (device->is(VX_DEVICE_GPU) && std::ranges::none_of(gpus, same)) {
      gpus.push_back(device);
    }
  }
  std::ranges::stable_sort(gpus, {}, [](const DevicePointer& device) {
    return std::pair(rank(device), -static_cast<double>(device->info().memory));
  });
  return gpus;
}

/// Those of the backends up to the first with a discrete GPU, since each driver is slow to start.
Devices first_gpus(DeviceList& list) {
  Devices devices;
  for (const std::string& backend : list.backends()) {
    if (std::ranges::none_of(devices, [](const auto& device) { return rank(device) == 0; })) {
      std::ranges::copy(list.of_backend(backend), std::back_inserter(devices));
    }
  }
  return distinct_gpus(devices);
}

DevicePointer automatic(DeviceList& list, double saving) {
  constexpr double seconds_to_open = 0.5;
  DevicePointer native = list.native();
  if (!inherited_backends().empty()) {
    return native;  // The other backends may share the parts of a driver that the fork broke.
  }
  Devices gpus = saving >= seconds_to_open ? first_gpus(list) : distinct_gpus(list.started());
  if (saving < seconds_to_open) {
    std::erase_if(gpus, [&](const auto& gpu) { return saving <= 0 || !gpu->is_open(); });
  }
  return gpus.empty() ? native : gpus.front();
}

template <class Predicate>
Devices best_where(Devices devices, const Predicate& matches) {
  std::erase_if(devices, [&](const DevicePointer& device) { return !matches(*device); });
  return devices.empty() ? devices : Devices{*std::ranges::min_element(devices, {}, rank)};
}

Devices by_name(const Devices& devices, const std::string& part) {
  return best_where(devices, [&](const Device& device) {
    const std::string name = fmt::format("{}\n{}", device.info().name, device.info().vendor);
    return lower_case(name).find(part) != std::string::npos;
  });
}

Devices by_uuid(const Devices& devices, std::string wanted) {
  if (wanted.starts_with("gpu-")) {
    wanted.erase(0, 4);  // As nvidia-smi prints it.
  }
  std::erase(wanted, '-');
  return best_where(devices, [&](const Device& device) {
    std::string uuid = device.uuid();
    std::erase(uuid, '-');
    return !wanted.empty() && uuid.starts_with(wanted);
  });
}

Devices within_backend(const Devices& devices, const std::string& rest) {
  const bool digits = !rest.empty() && rest.find_first_not_of("0123456789") == std::string::npos;
  if (!digits || rest.size() > 2) {  // "opencl:4090" is part of a name.
    return by_name(devices, rest);
  }
  const size_t index = std::stoul(rest);
  return index < devices.size() ? Devices{devices[index]} : Devices{};
}

Devices matches(DeviceList& list, const std::string& part, double saving) {
  if (part == "auto") {
    return {automatic(list, saving)};
  }
  if (part == "cpu") {
    return {list.native()};
  }
  if (part == "gpu" || part == "all") {
    Devices devices = part == "all" ? distinct_gpus(list.all()) : first_gpus(list);
    if (part == "all") {
      devices.push_back(list.native());
    } else if (!devices.empty()) {
      devices.resize(1);
    }
    return devices;
  }
  const size_t colon = part.find(':');
  const std::string head = part.substr(0, colon);
  const std::string rest = colon == std::string::npos ? "" : part.substr(colon + 1);
  if (head == "uuid") {
    return by_uuid(list.all(), rest);
  }
  const Names backends = list.backends();
  if (std::ranges::find(backends, head) != backends.end()) {
    return within_backend(list.of_backend(head), rest);
  }
  return part.empty() ? Devices{} : by_name(list.all(), part);
}

[[noreturn]] void fail_to_match(DeviceList& list, const std::string& part) {
  if (const Names inherited = inherited_backends(); !inherited.empty()) {
    fail(Kind::device, "no usable device matches '{}': {}", part,
         fork_complaint(joined(inherited, " and ")));
  }
  std::string message = fmt::format("no device matches '{}'. The devices are:", part);
  for (const DevicePointer& device : list.all()) {
    message += fmt::format("\n  {:<10} {}", device->id(), device->info().name);
  }
  for (const auto& [backend, reason] : list.absent()) {
    message += fmt::format("\n{} is absent: {}", backend, reason);
  }
  throw Error(Kind::usage, message);
}

}  // namespace

Devices select_devices(DeviceList& list, const std::string& selector, double saving) {
  Devices selected;
  std::istringstream parts(selector + ",");
  for (std::string part; std::getline(parts, part, ',');) {
    part = trimmed(part);
    const Devices found = matches(list, lower_case(part), saving);
    if (found.empty()) {
      fail_to_match(list, part);
    }
    for (const DevicePointer& device : found) {
      if (std::ranges::find(selected, device) == selected.end()) {
        selected.push_back(device);
      }
    }
  }
  return selected;
}

}  // namespace voxloom::host
