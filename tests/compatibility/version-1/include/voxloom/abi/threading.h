/* A threading layer: the threads on which a context runs the loops of vx_host. */
#ifndef VOXLOOM_ABI_THREADING_H
#define VOXLOOM_ABI_THREADING_H

#include <voxloom/abi/base.h>

/* vx_plugin.extension gives a vx_threading for this name. */
#define VX_EXTENSION_THREADING "voxloom.threading.1"

typedef struct vx_team vx_team;

/* Takes a loop's tasks until none is left. It never waits for another share of its loop. */
typedef void (*vx_share)(void* data, uint32_t worker);

/* Any thread may call any function. A forked child calls none of them, not even `stop`. */
typedef struct vx_threading {
  uint32_t size;
  const char* name; /* lower case; what the user selects it by */

  /* Prepares for loops on at most `threads` threads. Each context has a team of its own. */
  vx_status (*start)(uint32_t threads, vx_team** team, const vx_sink* sink);
  void (*stop)(vx_team* team);
  /* Calls `share` at most once for each worker below `workers`, which is at most `threads`, and
   * returns when those calls have ended. The host does any work that they leave. Many threads may
   * call it at once, and so may a share. The caller may hold locks, so while it waits it must run
   * no share of an unrelated call. */
  void (*run)(vx_team* team, uint32_t workers, vx_share share, void* data);
} vx_threading;

#endif
