// Memory that is shared with other libraries on a device.
#pragma once

#include "device/device.hpp"

namespace voxloom::host {

/// Waits for the work of other libraries on the device, and never throws.
void wait_for_borrowers(Device& device) noexcept;

}  // namespace voxloom::host
