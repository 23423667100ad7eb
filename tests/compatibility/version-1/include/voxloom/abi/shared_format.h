/* A format into whose images many processes write at once, as on a cluster. */
#ifndef VOXLOOM_ABI_SHARED_FORMAT_H
#define VOXLOOM_ABI_SHARED_FORMAT_H

#include <voxloom/abi/format.h>

/* vx_plugin.extension gives a vx_shared_format for this name. */
#define VX_EXTENSION_SHARED_FORMAT "voxloom.shared_format.1"

/* The format reads and writes regions, and reads back exactly what was written. Any number of
 * writers may be created with one path, image and options. Together they write every region, and
 * then finish the parts of each pass in turn, which takes the place of `commit`. A writer may be
 * killed at any moment; another then repeats its work, perhaps while the first still runs.
 * Any thread may call any function. A block has a length for each axis, x first. */
typedef struct vx_shared_format {
  uint32_t size;
  const char* name; /* of one of the plugin's formats */
  /* Optional. The extension and options for an image that only the host reads: ".abc#fast=1". */
  const char* scratch_ending;

  /* The unit in which the image is stored: reading one voxel costs as much as reading its block. */
  void (*reading_block)(vx_reader* reader, int64_t* block);
  /* Regions of whole blocks are the cheapest to write. Like the next, it touches no file. */
  vx_status (*writing_block)(const vx_file* file, const vx_image_info* info, int64_t* block,
                             const vx_sink* sink);
  /* The parts of a pass, which do not depend on each other. Passes count from 0, and end before the
   * first that has none. */
  vx_status (*count_parts)(const vx_file* file, const vx_image_info* info, uint32_t pass,
                           int64_t* count, const vx_sink* sink);
  vx_status (*finish)(vx_writer* writer, uint32_t pass, int64_t first_part, int64_t count,
                      const vx_sink* sink);
} vx_shared_format;

#endif
