// The native backend. Its queues do each command at once, on the host's threads.
#include <chrono>

#include <voxloom/sdk/plugin.hpp>

#include "evaluator.hpp"
#include "machine.hpp"
#include "memory.hpp"

struct vx_driver {
  const vx_host* host;
  cpu::Machine machine = cpu::this_machine();
  vx_device_info info = vx::sized<vx_device_info>();
};

struct vx_device {
  const vx_host* host;
};

struct vx_queue {
  const vx_host* host;
};

struct vx_event {
  std::chrono::nanoseconds time = std::chrono::steady_clock::now().time_since_epoch();
};

namespace {

vx_status start(const vx_host* host, vx_driver** result, const vx_sink* sink) {
  return vx::guard(sink, [&] {
    auto* driver = *result = new vx_driver{host};
    vx_device_info& info = driver->info;
    info.flags = VX_DEVICE_NATIVE;
    info.name = driver->machine.name.c_str();
    info.vendor = driver->machine.vendor.c_str();
    info.driver = driver->machine.target.c_str();
    info.memory = driver->machine.memory;
    info.largest_allocation = driver->machine.memory;
    info.largest_group = 1024;
    info.compute_units = vx::thread_count(host);
    info.features = VX_FEATURE_FLOAT64;
  });
}

void describe_devices(vx_backend& backend) {
  backend.start = start;
  backend.stop = [](vx_driver* driver) { delete driver; };
  backend.device_info = [](vx_driver* driver, uint32_t index) -> const vx_device_info* {
    return index == 0 ? &driver->info : nullptr;
  };
  backend.properties = [](vx_driver* driver, uint32_t, const vx_property_sink* properties,
                          const vx_sink* sink) {
    return vx::guard(sink, [&] {
      cpu::report_properties(driver->machine, driver->info.compute_units, properties);
    });
  };
  backend.open = [](vx_driver* driver, uint32_t, vx_device** device, const vx_sink* sink) {
    return vx::guard(sink, [&] { *device = new vx_device{driver->host}; });
  };
  backend.close = [](vx_device* device) { delete device; };
}

void describe_memory(vx_backend& backend) {
  backend.allocate = [](vx_device*, uint32_t, uint64_t bytes, vx_buffer** buffer, void** data,
                        const vx_sink* sink) {
    return vx::guard(sink, [&] {
      *buffer = new vx_buffer(bytes);
      *data = (*buffer)->data();
    });
  };
  backend.adopt = [](vx_device*, void* native, uint64_t, vx_buffer** buffer, const vx_sink* sink) {
    return vx::guard(sink, [&] { *buffer = new vx_buffer(native); });
  };
  backend.release = [](vx_device*, vx_buffer* buffer) { delete buffer; };
}

void describe_queues(vx_backend& backend) {
  backend.create_queue = [](vx_device* device, vx_queue** queue, const vx_sink* sink) {
    return vx::guard(sink, [&] { *queue = new vx_queue{device->host}; });
  };
  backend.destroy_queue = [](vx_queue* queue) { delete queue; };
  backend.copy = [](vx_queue* queue, const vx_copy* copy, const vx_sink* sink) {
    return vx::guard(sink, [&] { cpu::copy(queue->host, vx::widened(copy)); });
  };
  backend.fill = [](vx_queue* queue, vx_buffer* buffer, uint64_t offset, uint64_t bytes,
                    uint32_t word, const vx_sink* sink) {
    return vx::guard(sink, [&] {
      cpu::fill(queue->host, buffer->data() + offset, static_cast<int64_t>(bytes), word);
    });
  };
  backend.record = [](vx_queue*, vx_event** event, const vx_sink* sink) {
    return vx::guard(sink, [&] { *event = new vx_event; });
  };
  backend.follow = [](vx_queue*, vx_event*, const vx_sink*) -> vx_status { return VX_OK; };
  backend.wait = [](vx_event* event, uint64_t* nanoseconds, const vx_sink*) -> vx_status {
    if (nanoseconds != nullptr) {
      *nanoseconds = event->time.count();
    }
    return VX_OK;
  };
  backend.destroy_event = [](vx_event* event) { delete event; };
}

}  // namespace

VX_PLUGIN("cpu", VOXLOOM_VERSION, plugin) {
  auto backend = vx::sized<vx_backend>();
  backend.flags = VX_BACKEND_NATIVE;
  backend.name = "cpu";
  backend.summary = "The processor, with vector code chosen at run time.";
  describe_devices(backend);
  describe_memory(backend);
  describe_queues(backend);
  backend.extension = [](const char* name) -> const void* {
    return std::string_view(name) == VX_EXTENSION_EVALUATOR ? &cpu::evaluator : nullptr;
  };
  plugin.add(backend);
}
