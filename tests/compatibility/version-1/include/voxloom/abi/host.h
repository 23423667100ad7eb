/* What the host offers to every plugin. */
#ifndef VOXLOOM_ABI_HOST_H
#define VOXLOOM_ABI_HOST_H

#include <voxloom/abi/base.h>

VX_ENUM { VX_LOG_DEBUG = 0, VX_LOG_INFO = 1, VX_LOG_WARNING = 2 };

/* `worker` is below the thread count, and no two running tasks of one loop share it. */
typedef void (*vx_task)(void* data, int64_t index, uint32_t worker);

/* Each context has a table of its own, and a process may hold several contexts, so never keep one
 * in a global. A table outlives every object that was made with it. Any thread may call it. */
typedef struct vx_host {
  uint32_t size;
  void* self;
  const char* version;
  void (*log)(void* self, uint32_t level, const char* message);
  /* The most tasks of one loop that run at once. It does not change. */
  uint32_t (*thread_count)(void* self);
  /* Runs task for each index in [0, count) and returns when all have ended. Loops may nest. */
  void (*parallel_for)(void* self, int64_t count, vx_task task, void* data);
  /* A table of further services by name and revision ("vendor.topic.1"), or NULL. */
  const void* (*extension)(void* self, const char* name);
  /* For large temporary files, as the user has set it, or else the system's. */
  const char* scratch_folder;
} vx_host;

#endif
