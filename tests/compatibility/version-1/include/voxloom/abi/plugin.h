/* The one function that a plugin exports. */
#ifndef VOXLOOM_ABI_PLUGIN_H
#define VOXLOOM_ABI_PLUGIN_H

#include <voxloom/abi/backend.h>
#include <voxloom/abi/format.h>
#include <voxloom/abi/operation.h>

/* Static, like all that it points to: a plugin is never unloaded. Any list may be NULL. */
typedef struct vx_plugin {
  uint32_t size;
  const char* name;
  const char* version;
  const vx_backend* const* backends;
  const vx_operation* const* operations;
  const vx_format* const* formats;
  /* Optional. A static table by name and revision, or NULL. */
  const void* (*extension)(const char* name);
} vx_plugin;

/* Each context calls it once, from any thread. It starts no thread, touches no driver and does not
 * keep `host`. To decline, it reports an error and returns NULL. */
typedef const vx_plugin* (*vx_plugin_entry)(const vx_host* host, const vx_sink* sink);

#define VX_PLUGIN_ENTRY_NAME "voxloom_plugin_v1"

#if defined(_WIN32)
#define VX_VISIBLE __declspec(dllexport)
#else
#define VX_VISIBLE __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
#define VX_EXPORT extern "C" VX_VISIBLE
#else
#define VX_EXPORT VX_VISIBLE
#endif

VX_EXPORT const vx_plugin* voxloom_plugin_v1(const vx_host* host, const vx_sink* sink);

#endif
