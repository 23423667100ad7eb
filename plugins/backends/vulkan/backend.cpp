// The Vulkan backend's entry point.
#include <voxloom/sdk/backend.hpp>
#include <voxloom/sdk/plugin.hpp>

#include "program.hpp"
#include "properties.hpp"

VX_PLUGIN("vulkan", VOXLOOM_VERSION, plugin) {
  plugin.add(vx::backend("vulkan", "Devices with Vulkan 1.2 or later."));
}
