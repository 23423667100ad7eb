/* A backend whose device is one thread of the processor, with queues that work at once. It is slow,
 * but runs every operation: replace its parts with your device's, and keep `plugin check` passing.
 * A buffer's handle is its address. The driver, the device and queues hold nothing. */
#include <time.h>

#include "kernels.h"

struct vx_event {
  struct timespec time;
};

struct vx_program {
  void* library;
  size_t slots;
};

static char nothing;

static vx_status allocated(const void* memory, const vx_sink* sink) {
  if (memory == NULL) {
    sink->error(sink->self, "out of host memory", NULL);
  }
  return memory != NULL ? VX_OK : VX_ERROR_OUT_OF_MEMORY;
}

static vx_status start(const vx_host* host, vx_driver** driver, const vx_sink* sink) {
  (void)host;
  (void)sink;
  *driver = (vx_driver*)&nothing;
  return VX_OK;
}

static void stop(vx_driver* driver) { (void)driver; }

static const vx_device_info* device_info(vx_driver* driver, uint32_t index) {
  (void)driver;
  return index == 0 ? &device_description : NULL;
}

static vx_status properties(vx_driver* driver, uint32_t index, const vx_property_sink* list,
                            const vx_sink* sink) {
  (void)driver;
  (void)index;
  (void)sink;
  list->add(list->self, "device", "compiler", "c++");
  return VX_OK;
}

static vx_status open_device(vx_driver* driver, uint32_t index, vx_device** device,
                             const vx_sink* sink) {
  (void)driver;
  (void)index;
  (void)sink;
  *device = (vx_device*)&nothing;
  return VX_OK;
}

static void close_device(vx_device* device) { (void)device; }

static vx_status allocate(vx_device* device, uint32_t memory, uint64_t bytes, vx_buffer** buffer,
                          void** data, const vx_sink* sink) {
  (void)device;
  void* address = NULL;
  *buffer = posix_memalign(&address, 64, bytes + 1) == 0 ? address : NULL;
  *data = memory == VX_MEMORY_PINNED ? *buffer : NULL;
  return allocated(*buffer, sink);
}

static void release(vx_device* device, vx_buffer* buffer) {
  (void)device;
  free(buffer);
}

static vx_status create_queue(vx_device* device, vx_queue** queue, const vx_sink* sink) {
  (void)device;
  (void)sink;
  *queue = (vx_queue*)&nothing;
  return VX_OK;
}

static void destroy_queue(vx_queue* queue) { (void)queue; }

static vx_status copy(vx_queue* queue, const vx_copy* request, const vx_sink* sink) {
  (void)queue;
  (void)sink;
  copy_rows(request, (const char*)request->source, (char*)request->target);
  return VX_OK;
}

static vx_status fill(vx_queue* queue, vx_buffer* buffer, uint64_t offset, uint64_t bytes,
                      uint32_t word, const vx_sink* sink) {
  (void)queue;
  (void)sink;
  for (uint64_t at = offset; at < offset + bytes; at += sizeof(word)) {
    memcpy((char*)buffer + at, &word, sizeof(word));
  }
  return VX_OK;
}

static vx_status record(vx_queue* queue, vx_event** event, const vx_sink* sink) {
  (void)queue;
  *event = malloc(sizeof(vx_event));
  if (*event != NULL) {
    clock_gettime(CLOCK_MONOTONIC, &(*event)->time);
  }
  return allocated(*event, sink);
}

/* Every event has happened by the time that it exists. */
static vx_status follow(vx_queue* queue, vx_event* event, const vx_sink* sink) {
  (void)queue;
  (void)event;
  (void)sink;
  return VX_OK;
}

static vx_status wait_for(vx_event* event, uint64_t* nanoseconds, const vx_sink* sink) {
  (void)sink;
  if (nanoseconds != NULL) {
    *nanoseconds = (uint64_t)event->time.tv_sec * 1000000000 + event->time.tv_nsec;
  }
  return VX_OK;
}

static void destroy_event(vx_event* event) { free(event); }

static vx_status compile(vx_device* device, const vx_program_source* source, vx_bytes cached,
                         vx_program** result, const vx_sink* sink) {
  vx_program* program = calloc(1, sizeof(vx_program));
  (void)device;
  (void)cached;
  if (program == NULL) {
    return allocated(program, sink);
  }
  program->library = compile_library(source);
  if (program->library == NULL) {
    free(program);
    sink->error(sink->self, "c++ did not compile a kernel", NULL);
    return VX_ERROR_DEVICE;
  }
  while (source->slots[program->slots] != NULL) {
    ++program->slots;
  }
  *result = program;
  return VX_OK;
}

/* Bytes given here would come back as `cached` in later runs. */
static vx_status save(vx_program* program, const vx_bytes_sink* bytes, const vx_sink* sink) {
  (void)program;
  (void)bytes;
  (void)sink;
  return VX_OK;
}

static void destroy_program(vx_program* program) {
  dlclose(program->library);
  free(program);
}

static vx_status launch(vx_queue* queue, vx_program* program, const vx_slot_value* const* values,
                        const uint32_t groups[3], const vx_sink* sink) {
  uint64_t words[program->slots + 1];
  (void)queue;
  (void)sink;
  for (size_t index = 0; index < program->slots; ++index) {
    const vx_slot_value* value = values[index];
    words[index] =
        value->buffer != NULL ? (uintptr_t)value->buffer + value->offset : value->scalar.as.u;
  }
  ((kernel_entry)dlsym(program->library, "vx_entry"))(words, groups);
  return VX_OK;
}

static const vx_backend backend = {.size = sizeof(vx_backend),
                                   .name = "my_plugin",
                                   .summary = "Kernels compiled by the system's C++ compiler.",
                                   .start = start,
                                   .stop = stop,
                                   .device_info = device_info,
                                   .properties = properties,
                                   .open = open_device,
                                   .close = close_device,
                                   .allocate = allocate,
                                   .release = release,
                                   .create_queue = create_queue,
                                   .destroy_queue = destroy_queue,
                                   .copy = copy,
                                   .fill = fill,
                                   .record = record,
                                   .follow = follow,
                                   .wait = wait_for,
                                   .destroy_event = destroy_event,
                                   .compile = compile,
                                   .save = save,
                                   .destroy_program = destroy_program,
                                   .launch = launch};

const vx_plugin* voxloom_plugin_v1(const vx_host* host, const vx_sink* sink) {
  static const vx_backend* const backends[] = {&backend, NULL};
  static const vx_plugin plugin = {
      .size = sizeof(vx_plugin), .name = "my_plugin", .version = "0.1.0", .backends = backends};
  (void)host;
  (void)sink;
  return &plugin;
}
