// Gives regions of pixels that are stored one after another, compressed or not.
#pragma once

#include "storage/raw_pixels.hpp"
#include "storage/source.hpp"

namespace storage {

/// Where and how a header says that the pixels are stored.
struct StoredPixels {
  std::shared_ptr<const File> file;
  int64_t start = 0;
  Compression compression = Compression::none;
  /// Before the pixels, once they are uncompressed.
  int64_t skipped = 0;
  bool swapped = false;
};

/// Compressed pixels that are wanted in parts are first unpacked into a temporary file, so that
/// they are decoded once and their checksum is tested before any is used.
class PixelReader {
 public:
  /// Throws if the file is too short.
  PixelReader(const vx_host* host, const vx_image_info& info, const AxisOrder& order,
              StoredPixels stored);

  void read(const vx_region& region, void* pixels);

 private:
  const vx_host* host_;
  vx_image_info info_;
  AxisOrder order_;
  StoredPixels stored_;
};

/// A temporary file of `bytes`, which `next(data, count)` gives in order.
std::shared_ptr<const File> unpacked_file(const vx_host* host, int64_t bytes,
                                          const std::function<void(char*, int64_t)>& next);

}  // namespace storage
