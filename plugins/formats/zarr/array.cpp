#include "array.hpp"

#include <voxloom/sdk/file.hpp>

#include "storage/layout.hpp"

namespace zarr {

void require_some_chunks(const Array& array) {
  constexpr int64_t bytes_for_each_file = int64_t{1} << 40;
  constexpr int64_t chunks_for_each_file = int64_t{1} << 26;
  const int64_t bytes = product(array.shape) * vx::type_bytes(array.type);
  const int64_t chunks = vx::element_count(array.cells(array.whole()));
  const int64_t needed = std::max(bytes / bytes_for_each_file, chunks / chunks_for_each_file);
  int64_t files = 0;
  for (std::filesystem::recursive_directory_iterator entry(array.folder);
       files < needed && entry != end(entry); ++entry) {
    const std::string name = entry->path().filename();
    files += entry->is_directory() || name.starts_with('.') || name == "zarr.json" ? 0 : 1;
  }
  if (files < needed) {
    throw vx::file_error(vx::text("its metadata promises ", bytes, " bytes in ", chunks,
                                  " chunks, and it has ", files, " of the ", needed,
                                  " files that so large an array needs at least"));
  }
}

void copy_part(const Source& from, const vx_region& part, char* pixels, const vx_region& box,
               vx_type type) {
  const int64_t bytes = vx::type_bytes(type);
  const PerAxis strides = dense_strides(box);
  vx_region planes = part;
  planes.extent[VX_X] = planes.extent[VX_Y] = 1;
  for (int64_t plane = 0; plane < vx::element_count(planes); ++plane) {
    const PerAxis corner = element_of(planes, plane);
    int64_t source = 0;
    int64_t target = 0;
    for (int axis = 0; axis < VX_AXIS_COUNT; ++axis) {
      source += (corner[axis] - from.box.start[axis]) * from.strides[axis];
      target += (corner[axis] - box.start[axis]) * strides[axis];
    }
    for (int64_t y = 0; y < part.extent[VX_Y]; ++y) {
      storage::copy_strided(from.data + (source + y * from.strides[VX_Y]) * bytes,
                            from.strides[VX_X], pixels + (target + y * strides[VX_Y]) * bytes, 1,
                            part.extent[VX_X], bytes);
    }
  }
}

}  // namespace zarr
