// A backend whose device is one thread of the processor, with queues that work at once. It is slow,
// but runs every operation: replace its parts with your device's, and keep `plugin check` passing.
#include <chrono>
#include <memory>

#include <voxloom/sdk/backend.hpp>
#include <voxloom/sdk/plugin.hpp>

#include "kernels.h"

struct Adapter {
  vx_device_info info = device_description;
};

void report_properties(const Adapter&, const vx_property_sink* sink) {
  sink->add(sink->self, "device", "compiler", "c++");
}

struct vx_driver {
  explicit vx_driver(const vx_host*) {}
  std::array<Adapter, 1> adapters;
};

struct vx_device {
  explicit vx_device(const Adapter&) {}
};

struct vx_buffer {
  struct alignas(64) Line {
    std::array<char, 64> bytes;
  };

  vx_buffer(vx_device&, uint32_t memory, uint64_t bytes)
      : lines(bytes / sizeof(Line) + 1), pinned(memory == VX_MEMORY_PINNED) {}
  char* address() { return reinterpret_cast<char*>(lines.data()); }
  /// The host may touch only pinned memory.
  void* data() { return pinned ? address() : nullptr; }

  std::vector<Line> lines;
  bool pinned;
};

struct vx_event {
  void wait(uint64_t* nanoseconds) const {
    if (nanoseconds != nullptr) {
      *nanoseconds = time.count();
    }
  }
  std::chrono::nanoseconds time = std::chrono::steady_clock::now().time_since_epoch();
};

struct vx_queue {
  explicit vx_queue(vx_device&) {}
  static void copy(const vx_copy& copy) {
    copy_rows(&copy, copy.source->address(), copy.target->address());
  }
  static void fill(vx_buffer& buffer, uint64_t offset, uint64_t bytes, uint32_t word) {
    std::fill_n(reinterpret_cast<uint32_t*>(buffer.address() + offset), bytes / sizeof(word), word);
  }
  static vx_event record() { return {}; }
  /// Every event has happened by the time that it exists.
  static void follow(vx_event&) {}
};

struct vx_program {
  vx_program(vx_device&, const vx_program_source& source, vx_bytes)
      : library(compile_library(&source), dlclose), slots(vx::entries(source.slots).size()) {
    if (!library) {
      throw vx::Error(VX_ERROR_DEVICE, vx::text("c++ did not compile the kernel ", source.name));
    }
  }
  /// Bytes given here would come back as `cached` in later runs.
  static void save(const vx_bytes_sink*) {}

  void launch(vx_queue&, const vx_slot_value* const* values, const uint32_t* groups) const {
    std::vector<uint64_t> words(slots);
    for (size_t index = 0; index < slots; ++index) {
      const vx_slot_value& value = *values[index];
      words[index] = value.buffer != nullptr
                         ? reinterpret_cast<uintptr_t>(value.buffer->address() + value.offset)
                         : value.scalar.as.u;
    }
    reinterpret_cast<kernel_entry>(dlsym(library.get(), "vx_entry"))(words.data(), groups);
  }

  std::unique_ptr<void, int (*)(void*)> library;
  size_t slots;
};

VX_PLUGIN("my_plugin", "0.1.0", plugin) {
  plugin.add(vx::backend("my_plugin", "Kernels compiled by the system's C++ compiler."));
}
