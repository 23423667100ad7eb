#pragma once

#include "stack.hpp"

namespace tiff_format {

class Reader {
 public:
  Reader(const vx_host* host, const char* path, vx_image_info& info, const vx_sink* warnings);
  void read(const vx_region& region, void* pixels);

 private:
  [[nodiscard]] std::vector<PagePart> parts_of(const vx_region& region, char* pixels) const;

  const vx_host* host_;
  std::filesystem::path path_;
  Stack stack_;
  Pages planes_;
  /// A whole number of strips or tiles, so that no two tasks decode the same one.
  int64_t rows_per_task_;
  /// One for each worker, opened when it is first needed.
  std::vector<std::unique_ptr<PageReader>> readers_;
};

}  // namespace tiff_format
