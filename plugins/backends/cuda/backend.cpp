// The CUDA backend's entry point.
#include <voxloom/sdk/backend.hpp>
#include <voxloom/sdk/plugin.hpp>

#include "program.hpp"

VX_PLUGIN("cuda", VOXLOOM_VERSION, plugin) {
  plugin.add(vx::backend("cuda", "NVIDIA GPUs, through the driver and NVRTC."));
}
