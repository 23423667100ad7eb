// Another backend under the name BACKEND_NAME, with the fault that FAULT in the environment names:
//   memory N    its device holds N bytes
//   late N      the same, but as in OpenCL it is launches that fail, not allocations
//   lost N      after N launches, every call that waits or queues work fails
//   compile 0   no kernel compiles
// Unless it is native, it has a second device, which is sound.
#include <cstdlib>
#include <map>
#include <mutex>
#include <set>
#include <sstream>

#include <dlfcn.h>

#include <voxloom/sdk/plugin.hpp>

namespace {

struct State {
  vx_backend real{};
  std::mutex mutex;
  std::string fault;
  int64_t amount = 0;
  int64_t launches = 0;
  int64_t held = 0;
  /// The first device, with its queues and events.
  std::set<const void*> faulty;
  std::map<vx_buffer*, int64_t> sizes;
};

State& state() {
  static auto* const kept = new State();
  return *kept;
}

vx_status fail(const vx_sink* sink, vx_status status, const char* message) {
  sink->error(sink->self, message, nullptr);
  return status;
}

/// Call it with the mutex held.
bool suffers(const void* object, const char* fault) {
  return state().fault == fault && state().faulty.contains(object);
}

void set_faulty(const void* object, bool faulty) {
  const std::lock_guard lock(state().mutex);
  state().faulty.erase(object);
  if (faulty) {
    state().faulty.insert(object);
  }
}

bool is_faulty(const void* object) {
  const std::lock_guard lock(state().mutex);
  return state().faulty.contains(object);
}

template <auto member, class Object, class... Arguments>
vx_status unless_lost(Object* object, Arguments... arguments) {
  std::unique_lock lock(state().mutex);
  if (suffers(object, "lost") && state().launches > state().amount) {
    const vx_sink* sink = std::get<sizeof...(Arguments) - 1>(std::tuple(arguments...));
    return fail(sink, VX_ERROR_DEVICE, "the device is lost");
  }
  lock.unlock();
  return (state().real.*member)(object, arguments...);
}

void wrap_devices(vx_backend& backend) {
  backend.start = [](const vx_host* host, vx_driver** driver, const vx_sink* sink) {
    const char* fault = std::getenv("FAULT");
    std::istringstream(fault != nullptr ? fault : "none") >> state().fault >> state().amount;
    state().launches = 0;
    return state().real.start(host, driver, sink);
  };
  backend.device_info = [](vx_driver* driver, uint32_t index) {
    const uint32_t count = (state().real.flags & VX_BACKEND_NATIVE) != 0 ? 1 : 2;
    return index < count ? state().real.device_info(driver, 0) : nullptr;
  };
  backend.open = [](vx_driver* driver, uint32_t index, vx_device** device, const vx_sink* sink) {
    const vx_status status = state().real.open(driver, 0, device, sink);
    set_faulty(*device, index == 0);
    return status;
  };
  backend.create_queue = [](vx_device* device, vx_queue** queue, const vx_sink* sink) {
    const vx_status status = state().real.create_queue(device, queue, sink);
    set_faulty(*queue, is_faulty(device));
    return status;
  };
}

void wrap_memory(vx_backend& backend) {
  backend.allocate = [](vx_device* device, uint32_t memory, uint64_t bytes, vx_buffer** buffer,
                        void** data, const vx_sink* sink) {
    const std::lock_guard lock(state().mutex);
    const bool counts = memory == VX_MEMORY_DEVICE && state().faulty.contains(device);
    const auto size = static_cast<int64_t>(counts ? bytes : 0);
    if (suffers(device, "memory") && state().held + size > state().amount) {
      return fail(sink, VX_ERROR_OUT_OF_MEMORY, "its memory is full");
    }
    const vx_status status = state().real.allocate(device, memory, bytes, buffer, data, sink);
    state().held += state().sizes[*buffer] = size;
    return status;
  };
  backend.adopt = nullptr;
  backend.release = [](vx_device* device, vx_buffer* buffer) {
    const std::lock_guard lock(state().mutex);
    state().held -= state().sizes.extract(buffer).mapped();
    state().real.release(device, buffer);
  };
}

void wrap_work(vx_backend& backend) {
  backend.copy = unless_lost<&vx_backend::copy>;
  backend.fill = unless_lost<&vx_backend::fill>;
  backend.record = [](vx_queue* queue, vx_event** event, const vx_sink* sink) {
    const vx_status status = state().real.record(queue, event, sink);
    set_faulty(*event, is_faulty(queue));
    return status;
  };
  backend.wait = [](vx_event* event, uint64_t* nanoseconds, const vx_sink* sink) {
    state().real.wait(event, nullptr, sink);  // The work of a lost device has ended.
    return unless_lost<&vx_backend::wait>(event, nanoseconds, sink);
  };
  backend.compile = [](vx_device* device, const vx_program_source* source, vx_bytes cached,
                       vx_program** program, const vx_sink* sink) {
    if (const std::lock_guard lock(state().mutex); suffers(device, "compile")) {
      return fail(sink, VX_ERROR_DEVICE, "the compiler has an internal error");
    }
    return state().real.compile(device, source, cached, program, sink);
  };
  backend.launch = [](vx_queue* queue, vx_program* program, const vx_slot_value* const* values,
                      const uint32_t* groups, const vx_sink* sink) {
    {
      const std::lock_guard lock(state().mutex);
      state().launches += static_cast<int64_t>(state().faulty.count(queue));
      if (suffers(queue, "late") && state().held > state().amount) {
        return fail(sink, VX_ERROR_OUT_OF_MEMORY, "its memory is full");
      }
    }
    return state().real.launch(queue, program, values, groups, sink);
  };
}

}  // namespace

VX_PLUGIN("failing_" BACKEND_NAME, "1", plugin) {
  void* library = dlopen(WRAPPED_BACKEND, RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    throw vx::Error(VX_ERROR_INTERNAL, dlerror());
  }
  const auto entry = reinterpret_cast<vx_plugin_entry>(dlsym(library, VX_PLUGIN_ENTRY_NAME));
  vx_backend backend = state().real = *entry(nullptr, nullptr)->backends[0];
  backend.name = BACKEND_NAME;
  wrap_devices(backend);
  wrap_memory(backend);
  if ((backend.flags & VX_BACKEND_NATIVE) == 0) {
    wrap_work(backend);
    backend.extension = nullptr;
  }
  plugin.add(backend);
}
