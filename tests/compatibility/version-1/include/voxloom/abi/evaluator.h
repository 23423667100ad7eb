/* Expressions as typed instruction lists, and the extension with which a native backend runs them.
 * For every other backend the host writes the same list out in the kernel dialect. */
#ifndef VOXLOOM_ABI_EVALUATOR_H
#define VOXLOOM_ABI_EVALUATOR_H

#include <voxloom/abi/backend.h>

/* Operands have the instruction's type unless noted. Truth values are uint8, 0 or 1. */
VX_ENUM {
  VX_OP_LOAD = 1,     /* element of stream number operands[0] */
  VX_OP_CONSTANT = 2, /* `constant` */
  VX_OP_CAST = 3,     /* from any type; to integers it rounds half to even, saturates, NaN is 0 */
  VX_OP_SELECT = 4,   /* truth, value if true, value if false */
  VX_OP_MIN = 5,      /* NaN if either is */
  VX_OP_MAX = 6,

  /* Two operands of any one type give a truth. */
  VX_OP_LESS = 10,
  VX_OP_LESS_EQUAL = 11,
  VX_OP_EQUAL = 12,
  VX_OP_NOT_EQUAL = 13,

  /* Truths only. */
  VX_OP_AND = 20,
  VX_OP_OR = 21,

  /* Floats only, each rounded on its own, with the special values of C99. */
  VX_OP_ADD = 30,
  VX_OP_SUBTRACT = 31,
  VX_OP_MULTIPLY = 32,
  VX_OP_DIVIDE = 33,
  VX_OP_MODULO = 34, /* takes the divisor's sign */
  VX_OP_POWER = 35,
  VX_OP_ATAN2 = 36,
  VX_OP_NEGATE = 40,
  VX_OP_ABS = 41,
  VX_OP_SQRT = 42,
  VX_OP_EXP = 43,
  VX_OP_LOG = 44,
  VX_OP_SIN = 45,
  VX_OP_COS = 46,
  VX_OP_TAN = 47,
  VX_OP_FLOOR = 48,
  VX_OP_CEIL = 49,
  VX_OP_ROUND = 50 /* half to even */
};

VX_ENUM {
  VX_INSTRUCTION_FAST_MATH = 1 /* may trade accuracy and special values for speed */
};

typedef struct vx_instruction {
  uint32_t size;
  uint32_t opcode;
  vx_type type;
  uint32_t flags;
  uint32_t operands[3]; /* indices of earlier instructions */
  vx_scalar constant;
} vx_instruction;

typedef struct vx_expression vx_expression; /* defined by the backend */

#define VX_EXTENSION_EVALUATOR "voxloom.evaluator.1"

/* Any thread may call these, and many may evaluate one expression at once. */
typedef struct vx_evaluator {
  uint32_t size;
  /* The last instruction is the result. It takes microseconds, so the host caches nothing. */
  vx_status (*prepare)(vx_device* device, const vx_instruction* const* instructions,
                       vx_expression** expression, const vx_sink* sink);
  /* Computes `count` results on the calling thread. Nothing needs more than its type's alignment,
   * and `result` overlaps no stream. */
  vx_status (*evaluate)(const vx_expression* expression, const void* const* streams, void* result,
                        int64_t count);
  void (*destroy)(vx_expression* expression);
} vx_evaluator;

#endif
