#pragma once

#include "stack.hpp"

namespace tiff_format {

/// Writes OME-TIFF if the name asks for it, and otherwise an ImageJ hyperstack.
class Writer {
 public:
  static void check(const char* path, const vx_image_info& info, const vx_sink* warnings);

  Writer(const vx_host* host, const char* path, const vx_image_info& info);
  void write(const vx_region& region, const void* pixels);
  void commit() { handle_.close(); }

 private:
  void describe_page();
  void write_page(const char* pixels);

  Stack stack_;
  std::string description_;
  Handle handle_;
  int64_t rows_per_strip_;
};

}  // namespace tiff_format
