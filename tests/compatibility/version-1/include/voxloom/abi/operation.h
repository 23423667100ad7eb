/* An operation: its schema, how it tiles, and its body. */
#ifndef VOXLOOM_ABI_OPERATION_H
#define VOXLOOM_ABI_OPERATION_H

#include <voxloom/abi/call.h>

VX_ENUM { VX_VALUE_IMAGE = 1, VX_VALUE_TABLE = 2, VX_VALUE_SCALAR = 3 };

VX_ENUM {
  VX_PORT_OPTIONAL = 1, /* an input that may be left out, along with all after it */
  VX_PORT_OWN_GRID = 2, /* an image input that need not share the first one's grid */
  /* A table input on which shapes depend. The host computes it first, and then plans again. */
  VX_PORT_DECIDES = 4
};

typedef struct vx_port {
  uint32_t size;
  uint32_t kind;
  const char* name;
  const char* help;
  uint32_t flags;
} vx_port;

VX_ENUM {
  VX_TILING_NONE = 0,  /* `run` gets whole volumes */
  VX_TILING_LOCAL = 1, /* `run` computes any region, from the regions that `input_region` names */
  VX_TILING_LINES = 2, /* likewise, but its regions are whole along `line_axes` */
  VX_TILING_MERGE = 3  /* `partial` for each tile, `merge`, and `run` to finish */
};

VX_ENUM {
  VX_OPERATION_NATIVE = 1,   /* `partial` and `run` work on a native device */
  VX_OPERATION_KERNELS = 2,  /* they work on devices that compile kernels */
  VX_OPERATION_ALL_AXES = 4, /* its regions span c and t; otherwise each call gets one volume */
  VX_OPERATION_INTERNAL = 8, /* a part for expansions, which pipelines cannot name */
  /* With VX_TILING_MERGE: when one tile is the whole volume, `run` needs no state. */
  VX_OPERATION_FINISHES_ALONE = 16,
  /* On a native device it reaches images through rows alone, so fusion takes no memory. */
  VX_OPERATION_READS_ROWS = 32
};

/* Static, like all that it points to. Its functions keep no state between calls, and many threads
 * may be in them at once. It has one body: `expression`, `expansion`, `expand` or `run`. */
typedef struct vx_operation {
  uint32_t size;
  uint32_t flags;
  const char* name;
  const char* summary;
  const char* help;
  const vx_port* const* inputs;
  const vx_port* const* outputs; /* all images of one shape, or else scalars and tables */
  const vx_parameter* const* parameters;
  const void* data; /* the plugin's own */

  /* Optional. Checks the step and amends `outputs`, which start as the first input with the c and
   * t axes of all; an expression's output starts with the expression's type, and is cast to the
   * type left here. The outputs of an expansion come from its parts. */
  vx_status (*infer)(const vx_step* step, vx_image_info* const* outputs, const vx_sink* sink);

  /* An expression over the inputs' names and `$parameter`. It follows the parameters `border` and
   * `fast_math` if the operation has them. A VX_PARAMETER_CODE takes the place of this text. */
  const char* expression;
  /* A list of steps in the syntax of a pipeline file, over the same names. Each output is the
   * step with its name, or else the last step. */
  const char* expansion;
  /* Writes such a list to suit the step. */
  vx_status (*expand)(const vx_step* step, const vx_bytes_sink* text, const vx_sink* sink);

  /* Computes call->region of the image outputs, or all scalars and tables. With VX_TILING_MERGE,
   * images are computed in the tiles that `partial` saw, while scalars and tables come from
   * call->state alone. */
  vx_status (*run)(const vx_call* call, const vx_sink* sink);

  uint32_t tiling;
  /* Optional. Turns `region`, which starts as a part of the output, into the part of an input that
   * it needs. The host clips that to the image, except along the axes set in `periodic`, where it
   * continues the image from its other side unless the part spans the axis anyway. So a border rule
   * that is applied at the ends of the input region gives what it would for the whole image. */
  vx_status (*input_region)(const vx_step* step, uint32_t input, vx_region* region,
                            uint32_t* periodic, const vx_sink* sink);
  /* For VX_TILING_LINES: a mask of axes. */
  uint32_t (*line_axes)(const vx_step* step);
  /* Summarises one tile as plain bytes, which mean the same on every device and in every process.
   */
  vx_status (*partial)(const vx_call* call, const vx_bytes_sink* state, const vx_sink* sink);
  /* Joins the states of different tiles of one volume, in any order and grouping. `complete` says
   * that they cover the volume; only then may the result take a form that `run` alone reads. */
  vx_status (*merge)(const vx_step* step, const vx_bytes* states, uint32_t count, uint32_t complete,
                     const vx_bytes_sink* merged, const vx_sink* sink);
  /* Optional. The most scratch memory that a call for `region` takes on the device. */
  uint64_t (*scratch_bytes)(const vx_step* step, const vx_device_info* device,
                            const vx_region* region);
  /* Optional. Roughly the nanoseconds that one CPU thread takes for each voxel of the largest image
   * among the first input and output, by which `auto` judges whether a GPU pays. By default 2. */
  double (*cost)(const vx_step* step);
} vx_operation;

#endif
