// The backend "counting": OpenCL's first device, offered twice, with a ledger of what it is asked.
#include <condition_variable>
#include <map>

#include <dlfcn.h>

#include <voxloom/sdk/plugin.hpp>

#include "ledger.hpp"

namespace {

struct Allocation {
  int64_t bytes;
  bool pinned;
};

struct State {
  vx_backend real{};
  planner::Ledger ledger;
  std::condition_variable launched;
  std::map<vx_driver*, vx_device_info> infos;
  /// Of devices and their queues.
  std::map<const void*, uint32_t> device_indices;
  std::map<vx_buffer*, Allocation> allocations;
};

State& state() {
  static auto* const kept = new State();
  return *kept;
}

void wrap_devices(vx_backend& backend) {
  backend.device_info = [](vx_driver* driver, uint32_t index) -> const vx_device_info* {
    const vx_device_info* real = state().real.device_info(driver, 0);
    if (real == nullptr || index > 1) {
      return nullptr;
    }
    const std::lock_guard lock(state().ledger.mutex);
    const auto [entry, is_new] = state().infos.try_emplace(driver, *real);
    if (is_new && state().ledger.largest_allocation != 0) {
      entry->second.largest_allocation = state().ledger.largest_allocation;
    }
    if (is_new && state().ledger.poses_as_gpu) {
      entry->second.flags |= VX_DEVICE_GPU | VX_DEVICE_DISCRETE;
    }
    return &entry->second;
  };
  backend.stop = [](vx_driver* driver) {
    const std::lock_guard lock(state().ledger.mutex);
    state().infos.erase(driver);
    state().real.stop(driver);
  };
  backend.properties = [](vx_driver* driver, uint32_t, const vx_property_sink* properties,
                          const vx_sink* sink) {
    return state().real.properties(driver, 0, properties, sink);
  };
  backend.open = [](vx_driver* driver, uint32_t index, vx_device** device, const vx_sink* sink) {
    const vx_status status = state().real.open(driver, 0, device, sink);
    const std::lock_guard lock(state().ledger.mutex);
    state().device_indices[*device] = index;
    return status;
  };
}

void wrap_memory(vx_backend& backend) {
  backend.allocate = [](vx_device* device, uint32_t memory, uint64_t size, vx_buffer** buffer,
                        void** data, const vx_sink* sink) {
    const vx_status status = state().real.allocate(device, memory, size, buffer, data, sink);
    planner::Ledger& ledger = state().ledger;
    const std::lock_guard lock(ledger.mutex);
    const auto bytes = static_cast<int64_t>(size);
    state().allocations[*buffer] = {bytes, memory == VX_MEMORY_PINNED};
    if (memory == VX_MEMORY_PINNED) {
      ++ledger.counts.pinned_allocations;
    } else {
      ++ledger.counts.allocations;
      ledger.live_bytes += bytes;
      ledger.counts.peak_bytes = std::max(ledger.counts.peak_bytes, ledger.live_bytes);
      ledger.counts.largest_buffer = std::max(ledger.counts.largest_buffer, bytes);
    }
    return status;
  };
  backend.adopt = nullptr;
  backend.release = [](vx_device* device, vx_buffer* buffer) {
    const std::lock_guard lock(state().ledger.mutex);
    const Allocation allocation = state().allocations.extract(buffer).mapped();
    state().ledger.live_bytes -= allocation.pinned ? 0 : allocation.bytes;
    state().real.release(device, buffer);
  };
}

void count_copy(const vx_copy& copy) {
  const std::lock_guard lock(state().ledger.mutex);
  planner::Counts& counts = state().ledger.counts;
  const auto bytes = static_cast<int64_t>(copy.extent[0] * copy.extent[1] * copy.extent[2]);
  if (state().allocations[copy.source].pinned) {
    ++counts.uploads;
    counts.uploaded_bytes += bytes;
  } else if (state().allocations[copy.target].pinned) {
    ++counts.downloads;
    counts.downloaded_bytes += bytes;
  }
}

void count_launch(const vx_queue* queue) {
  std::unique_lock lock(state().ledger.mutex);
  planner::Counts& counts = state().ledger.counts;
  ++counts.launches;
  ++counts.launches_by_device[state().device_indices[queue]];
  counts.launching_queues.insert(queue);
  state().launched.notify_all();
  // The limit turns a device that never gets work into a failure rather than a hang.
  state().launched.wait_for(lock, std::chrono::seconds(60), [&] {
    return !state().ledger.waits_for_both_devices ||
           std::ranges::min(counts.launches_by_device) > 0;
  });
}

void count_compilation() {
  const std::lock_guard lock(state().ledger.mutex);
  ++state().ledger.counts.compilations;
}

void wrap_work(vx_backend& backend) {
  backend.create_queue = [](vx_device* device, vx_queue** queue, const vx_sink* sink) {
    const vx_status status = state().real.create_queue(device, queue, sink);
    const std::lock_guard lock(state().ledger.mutex);
    state().device_indices[*queue] = state().device_indices[device];
    return status;
  };
  backend.copy = [](vx_queue* queue, const vx_copy* copy, const vx_sink* sink) {
    count_copy(*copy);
    return state().real.copy(queue, copy, sink);
  };
  backend.compile = [](vx_device* device, const vx_program_source* source, vx_bytes cached,
                       vx_program** program, const vx_sink* sink) {
    count_compilation();
    return state().real.compile(device, source, cached, program, sink);
  };
  backend.launch = [](vx_queue* queue, vx_program* program, const vx_slot_value* const* values,
                      const uint32_t* groups, const vx_sink* sink) {
    count_launch(queue);
    return state().real.launch(queue, program, values, groups, sink);
  };
  backend.extension = [](const char* name) -> const void* {
    return std::string_view(name) == planner::ledger_extension ? &state().ledger : nullptr;
  };
}

}  // namespace

VX_PLUGIN("counting", "1", plugin) {
  void* library = dlopen(WRAPPED_BACKEND, RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    throw vx::Error(VX_ERROR_INTERNAL, dlerror());
  }
  // An entry point made by VX_PLUGIN needs no host, and a sink only to fail.
  const auto entry = reinterpret_cast<vx_plugin_entry>(dlsym(library, VX_PLUGIN_ENTRY_NAME));
  vx_backend backend = state().real = *entry(nullptr, nullptr)->backends[0];
  backend.name = "counting";
  backend.summary = "Counts what OpenCL is asked to do.";
  wrap_devices(backend);
  wrap_memory(backend);
  wrap_work(backend);
  plugin.add(backend);
}
