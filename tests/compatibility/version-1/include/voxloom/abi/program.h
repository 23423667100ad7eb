/* A kernel as a backend receives it: specialised, with all fused expressions written out. */
#ifndef VOXLOOM_ABI_PROGRAM_H
#define VOXLOOM_ABI_PROGRAM_H

#include <voxloom/abi/base.h>

typedef struct vx_buffer vx_buffer; /* defined by each backend */

VX_ENUM {
  VX_SLOT_SCALAR = 1,       /* a value of 32 or 64 bits */
  VX_SLOT_CONST_BUFFER = 2, /* nothing writes it during the launch */
  VX_SLOT_BUFFER = 3,
  VX_SLOT_SHARED = 4 /* an array for each work-group, of 32- or 64-bit elements */
};

typedef struct vx_slot {
  uint32_t size;
  uint32_t kind;
  const char* name;
  vx_type type;
  uint32_t length; /* elements of a shared array */
} vx_slot;

/* The backend compiles, in this order: its prelude, `library`, its declarations of the slots,
 * `text`, and an entry point that calls the text's VX_KERNEL. docs/dialect.md lists what the
 * prelude must define. */
typedef struct vx_program_source {
  uint32_t size;
  uint32_t features; /* the VX_FEATURE_* that the text uses */
  const char* name;
  const char* library; /* functions that use no slot, so a slot's name may be a macro */
  const char* text;
  const vx_slot* const* slots;
  uint32_t group_size[3];
} vx_program_source;

typedef struct vx_slot_value {
  uint32_t size;
  vx_buffer* buffer;
  uint64_t offset;  /* bytes to the buffer's element 0, a multiple of the element's size */
  vx_scalar scalar; /* has the slot's type */
} vx_slot_value;

#endif
