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

struct Attribute {
  const char* section;
  int number;
  const char* name;
};

constexpr auto attributes =
    std::to_array<Attribute>({{"device", capability_major, "compute capability, major"},
                              {"device", capability_minor, "compute capability, minor"},
                              {"device", multiprocessors, "multiprocessors"},
                              {"device", 13, "clock, kHz"},
                              {"device", 10, "warp size"},
                              {"device", integrated, "integrated"},
                              {"device", 20, "compute mode"},
                              {"device", 50, "PCI domain"},
                              {"device", 33, "PCI bus"},
                              {"device", 34, "PCI device"},
                              {"limits", threads_per_block, "threads per block"},
                              {"limits", 39, "threads per multiprocessor"},
                              {"limits", 106, "blocks per multiprocessor"},
                              {"limits", 2, "block size along x"},
                              {"limits", 3, "block size along y"},
                              {"limits", 4, "block size along z"},
                              {"limits", 5, "grid size along x"},
                              {"limits", 6, "grid size along y"},
                              {"limits", 7, "grid size along z"},
                              {"limits", 12, "registers per block"},
                              {"limits", 82, "registers per multiprocessor"},
                              {"limits", 17, "time limit on kernels"},
                              {"features", 87, "speed of float32 over float64"},
                              {"features", 41, "unified addressing"},
                              {"features", 32, "ECC"},
                              {"memory", shared_memory_per_block, "shared, per block"},
                              {"memory", 97, "shared, per block on request"},
                              {"memory", 81, "shared, per multiprocessor"},
                              {"memory", 9, "constant"},
                              {"memory", 38, "L2 cache"},
                              {"memory", 36, "clock, kHz"},
                              {"memory", 37, "bus, bits"},
                              {"memory", 11, "largest pitch"},
                              {"queues", 40, "copy engines"},
                              {"queues", 31, "concurrent kernels"},
                              {"extensions", 83, "managed memory"},
                              {"extensions", 115, "memory pools"},
                              {"extensions", 95, "cooperative launches"}});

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
  info.features = VX_FEATURE_FLOAT64;
}

int Adapter::attribute(int number) const {
  int value = 0;
  return api().device_attribute(&value, number, id) == 0 ? value : 0;
}

void report_properties(const Adapter& adapter, const vx_property_sink* sink) {
  sink->add(sink->self, "platform", "version", adapter.driver.c_str());
  sink->add(sink->self, "device", "name", adapter.name.c_str());
  for (const auto& [section, number, name] : attributes) {
    sink->add(sink->self, section, name, vx::text(adapter.attribute(number)).c_str());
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
