/* The shape, type and geometry of an image. Pixels are dense, with x fastest and t slowest. */
#ifndef VOXLOOM_ABI_IMAGE_H
#define VOXLOOM_ABI_IMAGE_H

#include <voxloom/abi/base.h>

/* Indices into per-axis arrays. `1 << axis` is the axis's bit in a mask. */
enum { VX_X = 0, VX_Y = 1, VX_Z = 2, VX_C = 3, VX_T = 4, VX_AXIS_COUNT = 5 };

VX_ENUM { VX_UNIT_NONE = 0, VX_UNIT_MM = 1, VX_UNIT_UM = 2, VX_UNIT_NM = 3 };

VX_ENUM {
  VX_IMAGE_COLOR = 1 /* c holds the samples of a picture: red, green, blue and perhaps alpha */
};

typedef struct vx_image_info {
  uint32_t size;
  vx_type type;
  uint32_t axes; /* mask of the axes present: always x, and y whenever z */
  uint32_t flags;
  int64_t shape[VX_AXIS_COUNT]; /* at least 1; exactly 1 along an absent axis */
  /* ITK's geometry, in LPS: point = origin + direction * (spacing * index). `direction` is stored
   * by rows, and its columns are the x, y and z axes. Absent axes have the identity's values. */
  double spacing[3];
  double origin[3];
  double direction[9];
  double time_step; /* seconds between time points, or 0 when unknown */
  uint32_t unit;
  uint32_t reserved;
} vx_image_info;

/* A box of voxels, in the indices of the whole image. */
typedef struct vx_region {
  int64_t start[VX_AXIS_COUNT];
  int64_t extent[VX_AXIS_COUNT];
} vx_region;

/* What lies outside an image, with SciPy's meanings. */
VX_ENUM {
  VX_BORDER_NEAREST = 0,
  VX_BORDER_REFLECT = 1,
  VX_BORDER_MIRROR = 2,
  VX_BORDER_WRAP = 3,
  VX_BORDER_CONSTANT = 4
};

#endif
