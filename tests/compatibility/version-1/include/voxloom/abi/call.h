/* What an operation sees of a step, and what the host does for it while it computes one tile. */
#ifndef VOXLOOM_ABI_CALL_H
#define VOXLOOM_ABI_CALL_H

#include <voxloom/abi/device.h>
#include <voxloom/abi/host.h>
#include <voxloom/abi/image.h>
#include <voxloom/abi/kernel.h>
#include <voxloom/abi/parameter.h>
#include <voxloom/abi/table.h>

/* One use of an operation. Scalars and tables are described like images: a scalar has a type, and
 * both have the c and t axes for which they hold results. */
typedef struct vx_step {
  uint32_t size;
  uint32_t input_count;
  const vx_host* host;
  const struct vx_operation* operation;
  const vx_image_info* const* inputs;
  const vx_image_info* const* outputs; /* NULL until they have been inferred */
  const vx_argument* const* arguments; /* in the order of the operation's parameters */
  /* The input that has VX_PORT_DECIDES, for `infer` and `expand`. It is NULL while a pipeline is
   * only checked, and they should then assume the largest result. */
  const vx_table* decision;
} vx_step;

/* An input or output of the tile on a native device, in the type that the operation asked for.
 * Elements are counted from the start of the tile's region. Any thread may use it until the
 * operation returns. */
typedef struct vx_rows {
  uint32_t size;
  void* self;
  /* All elements, if nothing has to be converted or computed on the way; otherwise NULL. */
  void* data;
  /* Copies elements of an input to `values`, or from `values` to an output. */
  vx_status (*read)(void* self, int64_t first, int64_t count, void* values);
  vx_status (*write)(void* self, int64_t first, int64_t count, const void* values);
} vx_rows;

/* Only the thread that received the call may use it, except where noted. When one of its functions
 * fails, the host has kept the cause: just return the status. */
typedef struct vx_call {
  uint32_t size;
  void* self;
  const vx_step* step;
  const vx_device_info* device;

  /* The part of the image outputs to compute; for `partial`, of the first input to summarise.
   * On a device that is not native, each region has fewer than 2^31 elements. */
  vx_region region;
  const vx_region* input_regions;      /* the part of each image input that the call can read */
  const vx_scalar* input_scalars;      /* the value of each scalar input */
  const vx_table* const* input_tables; /* each table input; NULL for the others */
  vx_bytes state;                      /* for `run`, what `merge` made of all tiles */

  /* Memory on the device, not cleared, until `release` or the end of the call. On a native device
   * `data` receives its address, aligned to 64 bytes. */
  vx_status (*allocate)(void* self, uint64_t bytes, uint32_t* scratch, void** data);
  void (*release)(void* self, uint32_t scratch);
  /* These four take effect in the order of the calls. Only `download` waits for the device. */
  vx_status (*upload)(void* self, uint32_t scratch, uint64_t offset, const void* data,
                      uint64_t bytes);
  vx_status (*download)(void* self, uint32_t scratch, uint64_t offset, void* data, uint64_t bytes);
  vx_status (*fill)(void* self, uint32_t scratch, uint32_t word);
  vx_status (*launch)(void* self, const vx_launch* launch);

  /* Native devices only. Values are converted as `cast` does. */
  vx_status (*open_input)(void* self, uint32_t input, vx_type type, const vx_rows** rows);
  vx_status (*open_output)(void* self, uint32_t output, vx_type type, const vx_rows** rows);

  /* The host copies the result. */
  vx_status (*set_scalar)(void* self, uint32_t output, vx_scalar value);
  vx_status (*set_table)(void* self, uint32_t output, const vx_table* table);

  /* Any thread. Reports the share of the call that is done, and returns VX_ERROR_CANCELLED when
   * the user has asked to stop. */
  vx_status (*progress)(void* self, double fraction);

  /* Native devices only. Computes the step's VX_PARAMETER_FORMULA for each row of a table. */
  vx_status (*evaluate)(void* self, const vx_table* table, double* values);
} vx_call;

#endif
