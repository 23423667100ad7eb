/* The schema of a parameter, and the value that a step gives it. */
#ifndef VOXLOOM_ABI_PARAMETER_H
#define VOXLOOM_ABI_PARAMETER_H

#include <voxloom/abi/base.h>

/* Kinds of parameter, each with the fields of vx_argument that hold its value. */
VX_ENUM {
  VX_PARAMETER_NUMBER = 1,   /* number: a 64-bit integer when written as one, else a float64 */
  VX_PARAMETER_INTEGER = 2,  /* number, as int64 */
  VX_PARAMETER_BOOLEAN = 3,  /* choice, 0 or 1 */
  VX_PARAMETER_CHOICE = 4,   /* choice, an index into `choices`, and text */
  VX_PARAMETER_TEXT = 5,     /* text */
  VX_PARAMETER_TYPE = 6,     /* choice, a vx_type */
  VX_PARAMETER_PER_AXIS = 7, /* per_axis, axes: written `2`, `[2, 3]` or `{x: 2}` */
  VX_PARAMETER_LENGTH = 8,   /* likewise, and physical_axes: `1.5mm` arrives in voxels */
  VX_PARAMETER_NUMBERS = 9,  /* numbers, count: a list, or the rows of a matrix in turn */
  VX_PARAMETER_CODE = 10,    /* text: an expression, whose names become the step's inputs */
  VX_PARAMETER_FILE = 11,    /* text: the absolute path of a file that the operation reads */
  VX_PARAMETER_FORMULA = 12  /* text: an expression over a table's columns, for vx_call.evaluate */
};

VX_ENUM {
  VX_PARAMETER_OPTIONAL = 1, /* may be left out although it has no default */
  VX_PARAMETER_MINIMUM = 2,  /* `minimum` holds */
  VX_PARAMETER_MAXIMUM = 4,  /* `maximum` holds */
  VX_PARAMETER_WHOLE = 8     /* per-axis values are integers; physical lengths round to them */
};

typedef struct vx_parameter {
  uint32_t size;
  uint32_t kind;
  const char* name;
  const char* help;
  const char* default_value; /* as written in a pipeline file, or NULL */
  const char* const* choices;
  const char* unit; /* for the help text, or NULL */
  uint32_t flags;
  double minimum; /* inclusive; for a length, in voxels */
  double maximum;
} vx_parameter;

/* The host has checked the value against the schema. */
typedef struct vx_argument {
  uint32_t size;
  uint32_t present; /* 0 only for an optional parameter that was left out */
  vx_scalar number;
  const char* text;
  uint32_t choice;
  uint32_t axes; /* mask of the axes that got a value; the rest, and absent axes, hold 0 */
  uint32_t physical_axes;
  uint32_t count;
  double per_axis[3];
  const double* numbers;
} vx_argument;

#endif
