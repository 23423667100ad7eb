// The OpenCL backend's entry point.
#include <voxloom/sdk/backend.hpp>
#include <voxloom/sdk/plugin.hpp>

#include "program.hpp"

VX_PLUGIN("opencl", VOXLOOM_VERSION, plugin) {
  plugin.add(vx::backend("opencl", "Devices with OpenCL 1.2 or later."));
}
