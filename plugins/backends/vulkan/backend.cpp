// The Vulkan backend's table.
#include <voxloom/sdk/plugin.hpp>

#include "program.hpp"
#include "properties.hpp"

namespace {

void describe_devices(vx_backend& backend) {
  backend.start = [](const vx_host* host, vx_driver** driver, const vx_sink* sink) {
    return vx::guard(sink, [&] { *driver = new vx_driver(host); });
  };
  backend.stop = [](vx_driver* driver) { delete driver; };
  backend.device_info = [](vx_driver* driver, uint32_t index) -> const vx_device_info* {
    return index < driver->adapters.size() ? &driver->adapters[index].info : nullptr;
  };
  backend.properties = [](vx_driver* driver, uint32_t index, const vx_property_sink* properties,
                          const vx_sink* sink) {
    return vx::guard(sink,
                     [&] { vulkan::report_properties(driver->adapters.at(index), properties); });
  };
  backend.open = [](vx_driver* driver, uint32_t index, vx_device** device, const vx_sink* sink) {
    return vx::guard(sink, [&] { *device = new vx_device(driver->adapters.at(index)); });
  };
  backend.close = [](vx_device* device) { delete device; };
}

void describe_memory(vx_backend& backend) {
  backend.allocate = [](vx_device* device, uint32_t memory, uint64_t bytes, vx_buffer** buffer,
                        void** data, const vx_sink* sink) {
    return vx::guard(sink, [&] {
      const auto use = memory == VX_MEMORY_PINNED ? vx_buffer::Use::pinned : vx_buffer::Use::device;
      *buffer = new vx_buffer(*device, use, bytes);
      *data = (*buffer)->data();
    });
  };
  backend.release = [](vx_device*, vx_buffer* buffer) { delete buffer; };
}

void describe_queues(vx_backend& backend) {
  backend.create_queue = [](vx_device* device, vx_queue** queue, const vx_sink* sink) {
    return vx::guard(sink, [&] { *queue = new vx_queue(*device); });
  };
  backend.destroy_queue = [](vx_queue* queue) { delete queue; };
  backend.copy = [](vx_queue* queue, const vx_copy* copy, const vx_sink* sink) {
    return vx::guard(sink, [&] { queue->copy(vx::widened(copy)); });
  };
  backend.fill = [](vx_queue* queue, vx_buffer* buffer, uint64_t offset, uint64_t bytes,
                    uint32_t word, const vx_sink* sink) {
    return vx::guard(sink, [&] { queue->fill(*buffer, offset, bytes, word); });
  };
  backend.record = [](vx_queue* queue, vx_event** event, const vx_sink* sink) {
    return vx::guard(sink, [&] { *event = new vx_event(queue->record()); });
  };
  backend.follow = [](vx_queue* queue, vx_event* event, const vx_sink* sink) {
    return vx::guard(sink, [&] { queue->follow(*event); });
  };
  backend.wait = [](vx_event* event, uint64_t* nanoseconds, const vx_sink* sink) {
    return vx::guard(sink, [&] { event->queue->wait(*event, nanoseconds); });
  };
  backend.destroy_event = [](vx_event* event) { delete event; };
}

void describe_programs(vx_backend& backend) {
  backend.compile = [](vx_device* device, const vx_program_source* source, vx_bytes cached,
                       vx_program** program, const vx_sink* sink) {
    return vx::guard(sink,
                     [&] { *program = new vx_program(*device, vx::widened(source), cached); });
  };
  backend.save = [](vx_program* program, const vx_bytes_sink* bytes, const vx_sink* sink) {
    return vx::guard(sink, [&] { program->save(bytes); });
  };
  backend.destroy_program = [](vx_program* program) { delete program; };
  backend.launch = [](vx_queue* queue, vx_program* program, const vx_slot_value* const* values,
                      const uint32_t* groups, const vx_sink* sink) {
    return vx::guard(sink, [&] { program->launch(*queue, values, groups); });
  };
}

}  // namespace

VX_PLUGIN("vulkan", VOXLOOM_VERSION, plugin) {
  auto backend = vx::sized<vx_backend>();
  backend.name = "vulkan";
  backend.summary = "Devices with Vulkan 1.2 or later.";
  describe_devices(backend);
  describe_memory(backend);
  describe_queues(backend);
  describe_programs(backend);
  plugin.add(backend);
}
