#include "driver.hpp"

#include <array>

#include <voxloom/sdk/abi_struct.hpp>

#include "compiler.hpp"
#include "source.hpp"

namespace cuda {
namespace {

constexpr int threads_per_block = 1;
constexpr int shared_memory_per_block = 8;
constexpr int multiprocessors = 16;
constexpr int integrated = 18;
constexpr int capability_major = 75;
constexpr int capability_minor = 76;

constexpr auto attribute_names = std::to_array<std::pair<int, const char*>>(
    {{capability_major, "Compute capability, major"},
     {capability_minor, "Compute capability, minor"},
     {multiprocessors, "Multiprocessors"},
     {13, "Clock, kHz"},
     {10, "Warp size"},
     {threads_per_block, "Threads per block"},
     {39, "Threads per multiprocessor"},
     {106, "Blocks per multiprocessor"},
     {2, "Block size along x"},
     {3, "Block size along y"},
     {4, "Block size along z"},
     {5, "Grid size along x"},
     {6, "Grid size along y"},
     {7, "Grid size along z"},
     {12, "Registers per block"},
     {82, "Registers per multiprocessor"},
     {shared_memory_per_block, "Shared memory per block"},
     {97, "Shared memory per block, on request"},
     {81, "Shared memory per multiprocessor"},
     {9, "Constant memory"},
     {38, "L2 cache"},
     {36, "Memory clock, kHz"},
     {37, "Memory bus, bits"},
     {11, "Largest pitch"},
     {32, "ECC"},
     {integrated, "Integrated"},
     {41, "Unified addressing"},
     {83, "Managed memory"},
     {115, "Memory pools"},
     {40, "Copy engines"},
     {31, "Concurrent kernels"},
     {17, "Time limit on kernels"},
     {20, "Compute mode"},
     {87, "Speed of float32 over float64"},
     {50, "PCI domain"},
     {33, "PCI bus"},
     {34, "PCI device"}});

}  // namespace

Adapter::Adapter(int ordinal) : info(vx::sized<vx_device_info>()) {
  check(api().device(&id, ordinal), "find a device");
  std::array<char, 256> letters{};
  check(api().device_name(letters.data(), letters.size() - 1, id), "name a device");
  name = letters.data();
  architecture = 10 * attribute(capability_major) + attribute(capability_minor);
  int version = 0;
  api().version(&version);
  driver = vx::text("CUDA ", version / 1000, '.', version % 1000 / 10, ", ", compiler_version(),
                    ", sm_", architecture, ", prelude ", prelude_digest());
  info.flags = VX_DEVICE_GPU | (attribute(integrated) == 0 ? VX_DEVICE_DISCRETE : 0U);
  info.name = name.c_str();
  info.vendor = "NVIDIA";
  info.driver = driver.c_str();
  api().device_uuid(info.uuid, id);
  check(api().device_memory(&info.memory, id), "measure a device's memory");
  info.largest_allocation = info.memory;
  info.shared_memory = attribute(shared_memory_per_block);
  info.largest_group = attribute(threads_per_block);
  info.compute_units = attribute(multiprocessors);
  info.features = VX_FEATURE_FLOAT64 | VX_FEATURE_ATOMIC64;
}

int Adapter::attribute(int number) const {
  int value = 0;
  return api().device_attribute(&value, number, id) == 0 ? value : 0;
}

void report_properties(const Adapter& adapter, const vx_property_sink* sink) {
  sink->add(sink->self, "Device", "Name", adapter.name.c_str());
  sink->add(sink->self, "Device", "Memory", vx::text(adapter.info.memory).c_str());
  for (const auto& [number, name] : attribute_names) {
    sink->add(sink->self, "Device", name, vx::text(adapter.attribute(number)).c_str());
  }
}

}  // namespace cuda

vx_driver::vx_driver(const vx_host*) {
  cuda::check(cuda::api().init(0), "start");
  int count = 0;
  cuda::check(cuda::api().device_count(&count), "count its devices");
  if (count == 0) {
    throw vx::Error(VX_ERROR_UNSUPPORTED, "CUDA has no device; check CUDA_VISIBLE_DEVICES");
  }
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    adapters.emplace_back(ordinal);
  }
}
