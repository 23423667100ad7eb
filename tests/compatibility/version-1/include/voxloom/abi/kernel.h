/* A dialect kernel as an operation holds and launches it. voxloom_add_plugin() makes the vx_kernel
 * from the declarations in a kernel file; see docs/dialect.md. */
#ifndef VOXLOOM_ABI_KERNEL_H
#define VOXLOOM_ABI_KERNEL_H

#include <voxloom/abi/base.h>

VX_ENUM {
  VX_DECLARE_TYPE = 1,     /* a pixel type, compiled in */
  VX_DECLARE_CONSTANT = 2, /* an int32, compiled in */
  VX_DECLARE_SCALAR = 3,
  VX_DECLARE_INPUT = 4,  /* an image, read with VX_LOAD, into
                            which expressions may fuse */
  VX_DECLARE_OUTPUT = 5, /* an image, written with VX_STORE, likewise */
  VX_DECLARE_CONST_BUFFER = 6,
  VX_DECLARE_BUFFER = 7,
  VX_DECLARE_SHARED = 8
};

typedef struct vx_declaration {
  uint32_t size;
  uint32_t kind;
  const char* name;
  const char* type;   /* "float32" and so on, or the name of a declared type */
  const char* length; /* of a shared array: digits, or the name of a declared constant */
} vx_declaration;

/* A declaration's value, for a kernel that was compiled as host code. */
typedef struct vx_native_value {
  void* data;       /* images and buffers, in the declared type */
  vx_scalar scalar; /* scalars, constants, and types in `scalar.type` */
} vx_native_value;

/* It and all that it points to need last only for the launch, so a text may be made for one. */
typedef struct vx_kernel {
  uint32_t size;
  const char* name;
  const char* text;
  const vx_declaration* const* declarations;
  /* Optional: the kernel as host code. Runs the threads with ids in [first, last) along each axis,
   * on the calling thread; many calls run at once. `values` follows `declarations`. */
  void (*native)(const vx_native_value* values, const int32_t first[3], const int32_t last[3]);
} vx_kernel;

VX_ENUM {
  VX_BIND_NUMBER = 1, /* `number`, converted to the declared type */
  VX_BIND_TYPE = 2,   /* `index` is a vx_type */
  VX_BIND_INPUT = 3,  /* `index` is an input of the step */
  VX_BIND_OUTPUT = 4, /* `index` is an output of the step */
  VX_BIND_SCRATCH = 5 /* `index` came from vx_call.allocate; fits buffers and images */
};

typedef struct vx_binding {
  uint32_t size;
  uint32_t kind;
  const char* name;
  uint32_t index;
  vx_scalar number;
} vx_binding;

typedef struct vx_launch {
  uint32_t size;
  const vx_kernel* kernel;
  const vx_binding* const* bindings; /* one for each declaration but the shared arrays */
  uint32_t group_size[3];
  uint32_t groups[3]; /* a zero launches nothing */
} vx_launch;

#endif
