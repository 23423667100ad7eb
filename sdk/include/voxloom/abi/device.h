/* What a backend says about one of its devices. */
#ifndef VOXLOOM_ABI_DEVICE_H
#define VOXLOOM_ABI_DEVICE_H

#include <voxloom/abi/base.h>

VX_ENUM {
  VX_DEVICE_GPU = 1,      /* else the device is the machine's processor */
  VX_DEVICE_DISCRETE = 2, /* has memory of its own */
  VX_DEVICE_NATIVE = 4    /* runs host code on host memory, and compiles no kernels */
};

VX_ENUM { VX_FEATURE_FLOAT64 = 1 };

typedef struct vx_device_info {
  uint32_t size;
  uint32_t flags;
  const char* name;
  const char* vendor;
  /* Names the driver, the compiler and the backend's prelude. Cached kernels are used again only
   * while this text stays the same. */
  const char* driver;
  uint8_t uuid[16]; /* the same from every backend that reaches the card; zeros when unknown */
  uint64_t memory;
  uint64_t largest_allocation;
  uint32_t shared_memory; /* bytes for one work-group */
  uint32_t largest_group; /* threads in one work-group */
  uint32_t compute_units;
  uint32_t features;
} vx_device_info;

typedef struct vx_property_sink {
  uint32_t size;
  void* self;
  void (*add)(void* self, const char* section, const char* name, const char* value);
} vx_property_sink;

#endif
