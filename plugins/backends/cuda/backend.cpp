// The CUDA backend's entry point.
#include <voxloom/sdk/backend.hpp>
#include <voxloom/sdk/plugin.hpp>

#include "addresses.hpp"
#include "program.hpp"

VX_PLUGIN("cuda", VOXLOOM_VERSION, plugin) {
  vx_backend backend = vx::backend("cuda", "NVIDIA GPUs, through the driver and NVRTC.");
  backend.extension = [](const char* name) -> const void* {
    return std::string_view(name) == VX_EXTENSION_ADDRESSES ? &cuda::addresses : nullptr;
  };
  plugin.add(backend);
}
