#include "driver.hpp"

#include <voxloom/sdk/abi_struct.hpp>

#include "source.hpp"

namespace opencl {
namespace {

/// Asks a function that takes a capacity, an array and a place for the count.
template <class Item, class Function, class... Arguments>
std::vector<Item> list_of(Function function, Arguments... arguments) {
  cl_uint count = 0;
  if (function(arguments..., 0, nullptr, &count) != CL_SUCCESS || count == 0) {
    return {};
  }
  std::vector<Item> items(count);
  check(function(arguments..., count, items.data(), nullptr), "list its devices");
  return items;
}

/// Why the device cannot run the dialect, or null.
const char* obstacle(const Adapter& adapter) {
  const std::string version = adapter.text(CL_DEVICE_VERSION);
  if (version.starts_with("OpenCL 1.0") || version.starts_with("OpenCL 1.1")) {
    return "is older than OpenCL 1.2";
  }
  if (adapter.number<cl_bool>(CL_DEVICE_AVAILABLE) == CL_FALSE) {
    return "is not available";
  }
  if (adapter.number<cl_bool>(CL_DEVICE_COMPILER_AVAILABLE) == CL_FALSE) {
    return "has no compiler";
  }
  if (adapter.number<cl_bool>(CL_DEVICE_ENDIAN_LITTLE) == CL_FALSE) {
    return "is big-endian";
  }
  if (adapter.text(CL_DEVICE_PROFILE) != "FULL_PROFILE" &&
      !adapter.has_extension("cles_khr_int64")) {
    return "lacks 64-bit integers";
  }
  return nullptr;
}

}  // namespace

Adapter::Adapter(cl_platform_id its_platform, cl_device_id device)
    : platform(its_platform),
      id(device),
      name(text(CL_DEVICE_NAME)),
      vendor(text(CL_DEVICE_VENDOR)),
      driver(vx::text(query_text(api().clGetPlatformInfo, platform, CL_PLATFORM_VERSION),
                      ", driver ", text(CL_DRIVER_VERSION), ", prelude ", prelude_digest())),
      info(vx::sized<vx_device_info>()) {
  // Simulators claim every type, and emulators of FPGAs are accelerators.
  const cl_device_type kinds = CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU;
  if ((number<cl_device_type>(CL_DEVICE_TYPE) & kinds) == CL_DEVICE_TYPE_GPU) {
    const bool is_discrete = number<cl_bool>(CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_FALSE;
    info.flags = VX_DEVICE_GPU | (is_discrete ? VX_DEVICE_DISCRETE : 0U);
  }
  info.name = name.c_str();
  info.vendor = vendor.c_str();
  info.driver = driver.c_str();
  if (has_extension("cl_khr_device_uuid")) {
    api().clGetDeviceInfo(id, CL_DEVICE_UUID_KHR, sizeof(info.uuid), info.uuid, nullptr);
  }
  info.memory = number<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE);
  info.largest_allocation = number<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  info.shared_memory = static_cast<uint32_t>(number<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE));
  info.largest_group = static_cast<uint32_t>(number<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE));
  info.compute_units = number<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS);
  info.features = has_extension("cl_khr_fp64") ? VX_FEATURE_FLOAT64 : 0U;
}

bool Adapter::has_extension(const std::string& extension) const {
  return (" " + text(CL_DEVICE_EXTENSIONS) + " ").find(" " + extension + " ") != std::string::npos;
}

}  // namespace opencl

vx_driver::vx_driver(const vx_host* host) {
  using opencl::api;
  using opencl::list_of;
  std::string rejections;
  for (cl_platform_id platform : list_of<cl_platform_id>(api().clGetPlatformIDs)) {
    for (cl_device_id id :
         list_of<cl_device_id>(api().clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL)) {
      const opencl::Adapter& adapter = adapters.emplace_back(platform, id);
      if (const char* reason = opencl::obstacle(adapter)) {
        const std::string rejection = vx::text(adapter.name, " ", reason);
        host->log(host->self, VX_LOG_INFO, ("OpenCL: " + rejection).c_str());
        rejections += " (" + rejection + ")";
        adapters.pop_back();
      }
    }
  }
  if (adapters.empty()) {
    throw vx::Error(VX_ERROR_UNSUPPORTED,
                    vx::text("OpenCL has no usable device", rejections,
                             "; install your GPU's OpenCL driver, or PoCL to run on the processor "
                             "(Debian: pocl-opencl-icd)"));
  }
}
