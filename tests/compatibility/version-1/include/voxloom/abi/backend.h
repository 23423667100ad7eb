/* A backend: devices, their memory, their queues, and a compiler for the kernel dialect. */
#ifndef VOXLOOM_ABI_BACKEND_H
#define VOXLOOM_ABI_BACKEND_H

#include <voxloom/abi/device.h>
#include <voxloom/abi/host.h>
#include <voxloom/abi/program.h>

/* Each backend defines these. The host destroys an object before the one that made it, and only
 * after the queued work that uses it has ended. */
typedef struct vx_driver vx_driver;
typedef struct vx_device vx_device;
typedef struct vx_queue vx_queue;
typedef struct vx_event vx_event;
typedef struct vx_program vx_program;

VX_ENUM {
  VX_MEMORY_DEVICE = 0,
  VX_MEMORY_PINNED = 1 /* host memory that queues copy to and from; kernels do not see it */
};

/* Copies extent[2] slices of extent[1] rows of extent[0] bytes. The two sides do not overlap, and
 * at most one is pinned. Strides are in bytes, row then slice; the second is a multiple of the
 * first. */
typedef struct vx_copy {
  uint32_t size;
  vx_buffer* source;
  vx_buffer* target;
  uint64_t source_offset;
  uint64_t target_offset;
  uint64_t source_strides[2];
  uint64_t target_strides[2];
  uint64_t extent[3];
} vx_copy;

VX_ENUM {
  VX_BACKEND_NATIVE = 1 /* its one device is VX_DEVICE_NATIVE, and starting it costs nothing */
};

/* Any thread may call any function, but no two threads use one queue at once. */
typedef struct vx_backend {
  uint32_t size;
  uint32_t flags;
  const char* name; /* lower case; the selector for its devices */
  const char* summary;

  /* The first call that may touch a driver. With no usable device it fails, and says what to
   * install. `host` outlives the driver. */
  vx_status (*start)(const vx_host* host, vx_driver** driver, const vx_sink* sink);
  void (*stop)(vx_driver* driver);
  /* NULL past the last device. The order is the same in every process. The driver owns it. */
  const vx_device_info* (*device_info)(vx_driver* driver, uint32_t index);
  /* Reports all that the driver knows about the device and its platform. */
  vx_status (*properties)(vx_driver* driver, uint32_t index, const vx_property_sink* properties,
                          const vx_sink* sink);
  vx_status (*open)(vx_driver* driver, uint32_t index, vx_device** device, const vx_sink* sink);
  void (*close)(vx_device* device);

  /* The memory is aligned to 64 bytes and not cleared. `data` receives its address if it is
   * pinned or the device is native, and otherwise NULL. */
  vx_status (*allocate)(vx_device* device, uint32_t memory, uint64_t bytes, vx_buffer** buffer,
                        void** data, const vx_sink* sink);
  /* Optional. Wraps a caller's allocation (an address, a cl_mem), which the caller keeps alive. */
  vx_status (*adopt)(vx_device* device, void* native, uint64_t bytes, vx_buffer** buffer,
                     const vx_sink* sink);
  void (*release)(vx_device* device, vx_buffer* buffer);

  /* A queue runs its commands in order, and each sees what the earlier ones wrote. It may hold
   * them back until the next `record`. */
  vx_status (*create_queue)(vx_device* device, vx_queue** queue, const vx_sink* sink);
  void (*destroy_queue)(vx_queue* queue);
  vx_status (*copy)(vx_queue* queue, const vx_copy* copy, const vx_sink* sink);
  /* Repeats a 32-bit word. Offset and length are multiples of 4. */
  vx_status (*fill)(vx_queue* queue, vx_buffer* buffer, uint64_t offset, uint64_t bytes,
                    uint32_t word, const vx_sink* sink);
  /* Starts all that is queued, and gives an event that happens when it has ended. */
  vx_status (*record)(vx_queue* queue, vx_event** event, const vx_sink* sink);
  /* Later commands wait for an event from another queue of the same device. */
  vx_status (*follow)(vx_queue* queue, vx_event* event, const vx_sink* sink);
  /* Blocks until the event, and reports faults of the work before it. Unless NULL, `nanoseconds`
   * receives the event's time on the device's clock. */
  vx_status (*wait)(vx_event* event, uint64_t* nanoseconds, const vx_sink* sink);
  /* May be called before the event has happened. */
  void (*destroy_event)(vx_event* event);

  /* A native backend leaves the next four NULL and offers VX_EXTENSION_EVALUATOR instead. */

  /* `cached` is empty, or what `save` gave for the same source and driver text. If the driver
   * rejects it, the call fails and the host asks again without it. */
  vx_status (*compile)(vx_device* device, const vx_program_source* source, vx_bytes cached,
                       vx_program** program, const vx_sink* sink);
  vx_status (*save)(vx_program* program, const vx_bytes_sink* bytes, const vx_sink* sink);
  void (*destroy_program)(vx_program* program);
  /* Runs groups[0] * groups[1] * groups[2] work-groups, at least one, in several launches if the
   * device limits its grid. `values` has an entry for each slot; shared arrays ignore theirs. */
  vx_status (*launch)(vx_queue* queue, vx_program* program, const vx_slot_value* const* values,
                      const uint32_t groups[3], const vx_sink* sink);

  /* Optional. A static table by name and revision, or NULL. */
  const void* (*extension)(const char* name);
} vx_backend;

#endif
