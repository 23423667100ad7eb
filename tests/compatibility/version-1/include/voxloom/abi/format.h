/* A file format for images or tables. */
#ifndef VOXLOOM_ABI_FORMAT_H
#define VOXLOOM_ABI_FORMAT_H

#include <voxloom/abi/host.h>
#include <voxloom/abi/image.h>
#include <voxloom/abi/table.h>

typedef struct vx_reader vx_reader; /* defined by each format */
typedef struct vx_writer vx_writer;

VX_ENUM {
  VX_FORMAT_READS_REGIONS = 1,  /* else the host only asks for the whole image */
  VX_FORMAT_WRITES_REGIONS = 2, /* else the host only writes the whole image */
  VX_FORMAT_WRITES_FOLDER = 4,  /* which may replace one that `probe_folder` knows */
  VX_FORMAT_LOSSY = 8
};

typedef struct vx_option {
  const char* name;
  const char* value;
} vx_option;

/* What the user calls "path#name=value,name=value". Each name is one that the format lists, and
 * comes once. */
typedef struct vx_file {
  uint32_t size;
  uint32_t option_count;
  const char* path;
  const vx_option* options;
} vx_file;

/* Static, like all that it points to. A format leaves NULL what it cannot do. Any thread may call
 * any function, but no two use one reader or writer at once. Messages give the cause alone: the
 * host names the file. Pixels are dense within their region, in the machine's byte order. */
typedef struct vx_format {
  uint32_t size;
  uint32_t flags;
  const char* name;
  const char* summary;
  const char* const* extensions;   /* lower case, with the dot; the longest match wins */
  const char* const* read_options; /* names */
  const char* const* write_options;

  /* For a file whose name says nothing: whether its first bytes are this format's. */
  uint32_t (*probe)(vx_bytes head);
  /* Whether a folder holds an image in this format. It looks at no more than it must. */
  uint32_t (*probe_folder)(const char* path);
  /* Reads the header into `info`, which starts as one voxel with the identity's geometry. */
  vx_status (*open)(const vx_host* host, const vx_file* file, vx_image_info* info,
                    vx_reader** reader, const vx_sink* sink);
  vx_status (*read)(vx_reader* reader, const vx_region* region, void* pixels, const vx_sink* sink);
  void (*close)(vx_reader* reader);

  /* Called before any work. Fails, naming a way out, if the format cannot hold the pixels, and
   * warns of geometry that it would drop. Touches no file. */
  vx_status (*check)(const vx_file* file, const vx_image_info* info, const vx_sink* sink);
  /* The path lies in an empty folder. The host moves all that is written there into place after
   * `commit`, so companion files go beside it and are referred to by name alone. */
  vx_status (*create)(const vx_host* host, const vx_file* file, const vx_image_info* info,
                      vx_writer** writer, const vx_sink* sink);
  /* The regions cover the image once, in any order. */
  vx_status (*write)(vx_writer* writer, const vx_region* region, const void* pixels,
                     const vx_sink* sink);
  vx_status (*commit)(vx_writer* writer, const vx_sink* sink);
  /* Ends a writer, committed or not. */
  void (*destroy)(vx_writer* writer);

  /* `path` is as for `create`. */
  vx_status (*write_table)(const vx_host* host, const char* path, const vx_table* table,
                           const vx_sink* sink);

  /* Appends the path of each file that the reader uses besides the one that it was opened with,
   * ended by a zero byte. The host keeps outputs off them, and notices when they change. */
  vx_status (*list_companions)(vx_reader* reader, const vx_bytes_sink* paths, const vx_sink* sink);
} vx_format;

#endif
