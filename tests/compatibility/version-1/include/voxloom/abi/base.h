/* Statuses, messages and numbers.
 *
 * Rules for the whole ABI:
 * - A struct that starts with `size` only ever grows at its end. Its maker sets `size` to the
 *   sizeof that it was compiled with, and a reader takes what lies beyond as zero. Arrays of such
 *   structs are arrays of pointers. The few structs without `size` never change.
 * - Text is UTF-8 and ends with a NUL. A list without a count ends with a NULL.
 * - A pointer that a function receives is borrowed until it returns, unless its comment says more.
 * - No exception, longjmp or abort crosses the boundary, and memory is freed by whoever made it. */
#ifndef VOXLOOM_ABI_BASE_H
#define VOXLOOM_ABI_BASE_H

#include <stddef.h>
#include <stdint.h>

/* In C++, constants have the type of the fields that hold them. */
#ifdef __cplusplus
#define VX_ENUM enum : uint32_t
#else
#define VX_ENUM enum
#endif

typedef int32_t vx_status;
enum {
  VX_OK = 0,
  VX_ERROR_INVALID = 1,       /* the user asked for something that makes no sense */
  VX_ERROR_FILE = 2,          /* a file is missing, damaged or cannot be written */
  VX_ERROR_UNSUPPORTED = 3,   /* sensible, but beyond this plugin or device */
  VX_ERROR_OUT_OF_MEMORY = 4, /* on the host or on a device */
  VX_ERROR_DEVICE = 5,        /* a driver failed, or a kernel did not compile */
  VX_ERROR_CANCELLED = 6,
  VX_ERROR_INTERNAL = 7 /* a fault in the plugin or the host */
};

/* Takes the messages of one call. The host owns it and copies the text. Any thread may use it
 * until the call that received it returns. */
typedef struct vx_sink {
  uint32_t size;
  void* self;
  /* Says why the call is about to fail. `parameter` names the parameter at fault, or is NULL. */
  void (*error)(void* self, const char* message, const char* parameter);
  void (*warning)(void* self, const char* message);
} vx_sink;

/* Takes bytes or text of any length from a plugin, which may append any number of times. */
typedef struct vx_bytes_sink {
  uint32_t size;
  void* self;
  vx_status (*append)(void* self, const void* data, uint64_t bytes);
} vx_bytes_sink;

typedef struct vx_bytes {
  const void* data;
  uint64_t count;
} vx_bytes;

typedef uint32_t vx_type;
VX_ENUM {
  VX_NO_TYPE = 0,
  VX_UINT8 = 1,
  VX_INT8 = 2,
  VX_UINT16 = 3,
  VX_INT16 = 4,
  VX_UINT32 = 5,
  VX_INT32 = 6,
  VX_UINT64 = 7,
  VX_INT64 = 8,
  VX_FLOAT32 = 9,
  VX_FLOAT64 = 10
};

/* One number, held exactly: unsigned types in `u`, signed ones in `i`, both float types in `f`. */
typedef struct vx_scalar {
  vx_type type;
  uint32_t reserved;
  union {
    uint64_t u;
    int64_t i;
    double f;
  } as;
} vx_scalar;

/* Whether a struct is long enough to have a field. */
#define VX_HAS_FIELD(pointer, type, field) \
  ((pointer)->size >= offsetof(type, field) + sizeof((pointer)->field))

#endif
