#pragma once

#include "stack.hpp"
#include "storage/pixel_writer.hpp"

namespace tiff_format {

/// Writes OME-TIFF if the name asks for it, and otherwise an ImageJ hyperstack.
class Writer {
 public:
  static void check(const vx::File& file, const vx_image_info& info, const vx_sink* warnings);

  Writer(const vx_host* host, const vx::File& file, const vx_image_info& info);
  void write(const vx_region& region, const void* pixels) { pixels_.write(region, pixels); }
  void commit();

 private:
  [[nodiscard]] int64_t strips_per_page() const;
  [[nodiscard]] int64_t rows_in(int64_t strip) const;
  void describe_page(Handle& handle, int64_t height) const;
  /// Writes the directories, and gives the place of the pixels.
  int64_t lay_out();
  /// Here strips are counted through all pages.
  [[nodiscard]] std::string compressed_strip(int64_t strip, const storage::ReadBytes& read) const;
  void write_compressed(const storage::ReadBytes& read);

  const vx_host* host_;
  Stack stack_;
  int compression_;
  int64_t rows_per_strip_;
  std::string description_;
  Handle handle_;
  storage::PixelWriter pixels_;
};

}  // namespace tiff_format
