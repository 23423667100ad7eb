// One directory of a TIFF file, and its pixels.
#pragma once

#include <vector>

#include "handle.hpp"

namespace tiff_format {

/// What the pages of one stack have in common.
struct PageShape {
  int64_t width = 0;
  int64_t height = 0;
  int64_t samples = 1;
  int bits = 0;
  int sample_format = SAMPLEFORMAT_UINT;

  bool operator==(const PageShape&) const = default;
};

/// These describe the handle's current directory.
PageShape page_shape(const Handle& handle);
bool page_is_color(const Handle& handle);
int64_t rows_per_block(const Handle& handle);
/// Throws if the page's pixels lie past the end of the file or cannot be decoded.
void check_page(const Handle& handle);

/// The narrowest type that holds the page's samples.
vx_type pixel_type(const PageShape& shape);

/// A box of one page, in which c counts samples, and where its pixels go.
struct PagePart {
  uint64_t directory;
  vx_region region;
  char* pixels;
  int64_t bytes_between_samples;
};

/// Decodes the strips or tiles that a part touches.
class PageReader {
 public:
  explicit PageReader(const std::filesystem::path& path);

  Handle& handle() { return handle_; }
  void read(const PagePart& part);

 private:
  /// The strips or tiles of the current page.
  struct Blocks {
    int64_t width;
    int64_t height;
    int64_t samples;
    int64_t row_bytes;
    int64_t bytes;
  };

  void turn_to(uint64_t directory);
  void decode(int64_t x, int64_t y, int64_t sample);
  /// A row of the decoded block, with whole bytes for each value.
  const char* row(int64_t index);
  void copy_block(const PagePart& part, int64_t x, int64_t y, int64_t sample);

  Handle handle_;
  uint64_t directory_ = 0;
  PageShape shape_;
  Blocks blocks_{};
  std::unique_ptr<char[]> block_;
  std::vector<char> unpacked_;
};

}  // namespace tiff_format
