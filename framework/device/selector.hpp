// Turns "auto", "vulkan:1", "rtx,cpu" and the like into devices.
#pragma once

#include <limits>

#include "device/device_list.hpp"

namespace voxloom::host {

inline constexpr double large_job = std::numeric_limits<double>::infinity();

/// At least one device, and none twice. `saving` is the seconds that an open GPU would save, by
/// which "auto" judges whether one repays its start. Only the backends that the selector needs
/// start.
Devices select_devices(DeviceList& list, const std::string& selector, double saving = large_job);

}  // namespace voxloom::host
