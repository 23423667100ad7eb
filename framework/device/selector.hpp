// Turns "auto", "vulkan:1", "rtx,cpu" and the like into devices.
#pragma once

#include <limits>

#include "device/device_list.hpp"

namespace voxloom::host {

inline constexpr double large_job = std::numeric_limits<double>::infinity();

/// At least one device, and none twice. `work` is the job's voxels times its steps, from which
/// "auto" judges whether a GPU repays its start. Only the backends that the selector needs start.
Devices select_devices(DeviceList& list, const std::string& selector, double work = large_job);

}  // namespace voxloom::host
