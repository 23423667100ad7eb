// A chunk that is put together from parts.
#pragma once

#include "array.hpp"

namespace zarr {

class Assembly {
 public:
  Assembly(const Array& array, const PerAxis& cell);

  void add(const Source& source);
  /// A writer that was killed may have left its last part unfinished, which is passed over.
  void add_file(const std::filesystem::path& path);
  /// Fails unless the parts cover the chunk.
  [[nodiscard]] std::string_view pixels() const;

 private:
  vx_type type_;
  vx_region box_;
  vx_region inside_;
  std::string pixels_;
  std::string covered_;
};

/// Adds a box with its pixels to a file of parts.
void append_part(const std::filesystem::path& path, const Source& source, const vx_region& part,
                 vx_type type);

}  // namespace zarr
