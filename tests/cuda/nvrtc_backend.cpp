// The OpenCL backend under another name, which also compiles each kernel for CUDA.
#include <dlfcn.h>

#include <voxloom/sdk/plugin.hpp>

#include "compiler.hpp"
#include "source.hpp"

namespace {

const vx_backend& opencl() {
  static const vx_backend* const backend = [] {
    const auto entry = reinterpret_cast<vx_plugin_entry>(
        dlsym(dlopen(OPENCL_PLUGIN, RTLD_NOW), VX_PLUGIN_ENTRY_NAME));
    return entry(nullptr, nullptr)->backends[0];
  }();
  return *backend;
}

}  // namespace

VX_PLUGIN("nvrtc", "1", plugin) {
  vx_backend backend = opencl();
  backend.name = "nvrtc";
  backend.compile = [](vx_device* device, const vx_program_source* source, vx_bytes cached,
                       vx_program** program, const vx_sink* sink) {
    const vx_status status =
        vx::guard(sink, [&] { cuda::compile(source->name, cuda::program_text(*source), 90); });
    return status != VX_OK ? status : opencl().compile(device, source, cached, program, sink);
  };
  plugin.add(backend);
}
