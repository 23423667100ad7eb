// Declaring a backend that compiles kernels, in C++. abi/backend.h has the contract of each call.
#pragma once

#include <voxloom/abi/backend.h>
#include <voxloom/sdk/abi_struct.hpp>
#include <voxloom/sdk/error.hpp>

namespace vx {

/// A caller's own allocation.
struct Adopted {
  void* native;
  uint64_t bytes;
};

template <class Driver, class Device, class Buffer, class Queue, class Event, class Program>
struct BackendTable {
  static void describe_devices(vx_backend& backend) {
    backend.start = [](const vx_host* host, Driver** driver, const vx_sink* sink) {
      return guard(sink, [&] { *driver = new Driver(host); });
    };
    backend.stop = [](Driver* driver) { delete driver; };
    backend.device_info = [](Driver* driver, uint32_t index) -> const vx_device_info* {
      return index < driver->adapters.size() ? &driver->adapters[index].info : nullptr;
    };
    backend.properties = [](Driver* driver, uint32_t index, const vx_property_sink* properties,
                            const vx_sink* sink) {
      return guard(sink, [&] { report_properties(driver->adapters.at(index), properties); });
    };
    backend.open = [](Driver* driver, uint32_t index, Device** device, const vx_sink* sink) {
      return guard(sink, [&] { *device = new Device(driver->adapters.at(index)); });
    };
    backend.close = [](Device* device) { delete device; };
  }

  static void describe_memory(vx_backend& backend) {
    backend.allocate = [](Device* device, uint32_t memory, uint64_t bytes, Buffer** buffer,
                          void** data, const vx_sink* sink) {
      return guard(sink, [&] {
        *buffer = new Buffer(*device, memory, bytes);
        *data = (*buffer)->data();
      });
    };
    if constexpr (std::is_constructible_v<Buffer, Device&, Adopted>) {
      backend.adopt = [](Device* device, void* native, uint64_t bytes, Buffer** buffer,
                         const vx_sink* sink) {
        return guard(sink, [&] { *buffer = new Buffer(*device, Adopted{native, bytes}); });
      };
    }
    backend.release = [](Device*, Buffer* buffer) { delete buffer; };
  }

  static void describe_queues(vx_backend& backend) {
    backend.create_queue = [](Device* device, Queue** queue, const vx_sink* sink) {
      return guard(sink, [&] { *queue = new Queue(*device); });
    };
    backend.destroy_queue = [](Queue* queue) { delete queue; };
    backend.copy = [](Queue* queue, const vx_copy* copy, const vx_sink* sink) {
      return guard(sink, [&] { queue->copy(widened(copy)); });
    };
    backend.fill = [](Queue* queue, Buffer* buffer, uint64_t offset, uint64_t bytes, uint32_t word,
                      const vx_sink* sink) {
      return guard(sink, [&] { queue->fill(*buffer, offset, bytes, word); });
    };
    backend.record = [](Queue* queue, Event** event, const vx_sink* sink) {
      return guard(sink, [&] { *event = new Event(queue->record()); });
    };
    backend.follow = [](Queue* queue, Event* event, const vx_sink* sink) {
      return guard(sink, [&] { queue->follow(*event); });
    };
    backend.wait = [](Event* event, uint64_t* nanoseconds, const vx_sink* sink) {
      return guard(sink, [&] { event->wait(nanoseconds); });
    };
    backend.destroy_event = [](Event* event) { delete event; };
  }

  static void describe_programs(vx_backend& backend) {
    backend.compile = [](Device* device, const vx_program_source* source, vx_bytes cached,
                         Program** program, const vx_sink* sink) {
      return guard(sink, [&] { *program = new Program(*device, widened(source), cached); });
    };
    backend.save = [](Program* program, const vx_bytes_sink* bytes, const vx_sink* sink) {
      return guard(sink, [&] { program->save(bytes); });
    };
    backend.destroy_program = [](Program* program) { delete program; };
    backend.launch = [](Queue* queue, Program* program, const vx_slot_value* const* values,
                        const uint32_t* groups, const vx_sink* sink) {
      return guard(sink, [&] { program->launch(*queue, values, groups); });
    };
  }
};

/// The table of a backend whose ABI structs have these members, which fail by throwing:
///
///     vx_driver(const vx_host*);  // has a container `adapters`, each with a vx_device_info `info`
///     void report_properties(const Adapter&, const vx_property_sink*);  // beside Adapter
///     vx_device(const Adapter&);
///     vx_buffer(vx_device&, uint32_t memory, uint64_t bytes);  void* data();
///     vx_buffer(vx_device&, Adopted);  // optional
///     vx_queue(vx_device&);  void copy(const vx_copy&);  vx_event record();
///         void fill(vx_buffer&, uint64_t offset, uint64_t bytes, uint32_t word);
///         void follow(vx_event&);
///     vx_event: void wait(uint64_t* nanoseconds);
///     vx_program(vx_device&, const vx_program_source&, vx_bytes cached);
///         void save(const vx_bytes_sink*);
///         void launch(vx_queue&, const vx_slot_value* const*, const uint32_t* groups);
template <
    class Table = BackendTable<vx_driver, vx_device, vx_buffer, vx_queue, vx_event, vx_program>>
vx_backend backend(const char* name, const char* summary) {
  auto result = sized<vx_backend>();
  result.name = name;
  result.summary = summary;
  Table::describe_devices(result);
  Table::describe_memory(result);
  Table::describe_queues(result);
  Table::describe_programs(result);
  return result;
}

}  // namespace vx
