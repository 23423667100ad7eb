/* A file format: the type, axes and shape, and then the pixels, all as they lie in memory. It reads
 * and writes whole images; VX_FORMAT_READS_REGIONS would let tiles stream. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <voxloom/abi.h>

struct header {
  uint32_t type;
  uint32_t axes;
  int64_t shape[VX_AXIS_COUNT];
};

struct vx_reader {
  FILE* file;
  struct header header;
};

struct vx_writer {
  FILE* file;
  struct header header;
};

/* A double, since a damaged header may promise more than an integer holds. */
static double bytes_of(const struct header* header) {
  static const double sizes[] = {0, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
  double bytes = header->type <= VX_FLOAT64 ? sizes[header->type] : 0;
  for (int axis = 0; axis < VX_AXIS_COUNT; ++axis) {
    bytes *= (double)header->shape[axis];
  }
  return bytes;
}

static vx_status unless(int succeeded, const vx_sink* sink, const char* cause) {
  if (!succeeded) {
    sink->error(sink->self, cause, NULL);
  }
  return succeeded ? VX_OK : VX_ERROR_FILE;
}

static void close_reader(vx_reader* reader) {
  if (reader != NULL && reader->file != NULL) {
    fclose(reader->file);
  }
  free(reader);
}

static vx_status open_reader(const vx_host* host, const vx_file* file, vx_image_info* info,
                             vx_reader** result, const vx_sink* sink) {
  vx_reader* reader = calloc(1, sizeof(vx_reader));
  (void)host;
  if (reader != NULL) {
    reader->file = fopen(file->path, "rb");
  }
  if (reader == NULL || reader->file == NULL ||
      fread(&reader->header, sizeof(struct header), 1, reader->file) != 1 ||
      fseek(reader->file, 0, SEEK_END) != 0 ||
      (double)ftell(reader->file) != sizeof(struct header) + bytes_of(&reader->header)) {
    close_reader(reader);
    return unless(0, sink, "it cannot be opened, or its header does not match its size");
  }
  info->type = reader->header.type;
  info->axes = reader->header.axes;
  memcpy(info->shape, reader->header.shape, sizeof(info->shape));
  *result = reader;
  return VX_OK;
}

static vx_status read_pixels(vx_reader* reader, const vx_region* region, void* pixels,
                             const vx_sink* sink) {
  (void)region;
  return unless(fseek(reader->file, sizeof(struct header), SEEK_SET) == 0 &&
                    fread(pixels, (size_t)bytes_of(&reader->header), 1, reader->file) == 1,
                sink, "it is cut short");
}

/* Fail here for an image that the format cannot hold. */
static vx_status check(const vx_file* file, const vx_image_info* info, const vx_sink* sink) {
  (void)file;
  if (info->unit != VX_UNIT_NONE) {
    sink->warning(sink->self, "this format keeps no geometry");
  }
  return VX_OK;
}

static vx_status create_writer(const vx_host* host, const vx_file* file, const vx_image_info* info,
                               vx_writer** result, const vx_sink* sink) {
  vx_writer* writer = calloc(1, sizeof(vx_writer));
  (void)host;
  if (writer != NULL) {
    writer->file = fopen(file->path, "wb");
  }
  if (writer == NULL || writer->file == NULL) {
    free(writer);
    return unless(0, sink, "it cannot be created");
  }
  writer->header.type = info->type;
  writer->header.axes = info->axes;
  memcpy(writer->header.shape, info->shape, sizeof(info->shape));
  *result = writer;
  return VX_OK;
}

static vx_status write_pixels(vx_writer* writer, const vx_region* region, const void* pixels,
                              const vx_sink* sink) {
  (void)region;
  return unless(fwrite(&writer->header, sizeof(struct header), 1, writer->file) == 1 &&
                    fwrite(pixels, (size_t)bytes_of(&writer->header), 1, writer->file) == 1,
                sink, "the disk is full or has failed");
}

static vx_status commit(vx_writer* writer, const vx_sink* sink) {
  return unless(fflush(writer->file) == 0, sink, "the disk is full or has failed");
}

static void destroy_writer(vx_writer* writer) {
  fclose(writer->file);
  free(writer);
}

static const char* const extensions[] = {".my_plugin", NULL};
static const vx_format format = {.size = sizeof(vx_format),
                                 .name = "my_plugin",
                                 .summary = "Raw pixels after a short header.",
                                 .extensions = extensions,
                                 .open = open_reader,
                                 .read = read_pixels,
                                 .close = close_reader,
                                 .check = check,
                                 .create = create_writer,
                                 .write = write_pixels,
                                 .commit = commit,
                                 .destroy = destroy_writer};

const vx_plugin* voxloom_plugin_v1(const vx_host* host, const vx_sink* sink) {
  static const vx_format* const formats[] = {&format, NULL};
  static const vx_plugin plugin = {
      .size = sizeof(vx_plugin), .name = "my_plugin", .version = "0.1.0", .formats = formats};
  (void)host;
  (void)sink;
  return &plugin;
}
