#include "array.hpp"

#include <voxloom/sdk/file.hpp>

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
  const PerAxis strides = storage::strides_of(box);
  storage::copy_box(part, from.data + storage::distance_to(part, from.box, from.strides) * bytes,
                    from.strides, pixels + storage::distance_to(part, box, strides) * bytes,
                    strides, bytes);
}

}  // namespace zarr
