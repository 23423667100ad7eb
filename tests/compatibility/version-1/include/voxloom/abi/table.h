/* A borrowed view of a table. */
#ifndef VOXLOOM_ABI_TABLE_H
#define VOXLOOM_ABI_TABLE_H

#include <voxloom/abi/base.h>

/* Holds a value for each row, in `texts` if that is not NULL, and otherwise in `numbers`. */
typedef struct vx_column {
  uint32_t size;
  const char* name;
  const double* numbers;
  const char* const* texts;
} vx_column;

typedef struct vx_table {
  uint32_t size;
  int64_t row_count;
  const vx_column* const* columns;
} vx_table;

#endif
