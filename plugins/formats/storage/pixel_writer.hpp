// Takes an image's regions in any order, for a format that stores its pixels one after another.
#pragma once

#include "storage/raw_pixels.hpp"

namespace storage {

/// Fills `data` from `position` of the pixels, in their stored order. Any thread may call it.
using ReadBytes = std::function<void(int64_t position, char* data, int64_t bytes)>;

class PixelWriter {
 public:
  using Compress = std::function<void(const ReadBytes&)>;

  PixelWriter(const vx_host* host, const vx_image_info& info, const AxisOrder& order)
      : host_(host), info_(info), order_(order) {}

  /// One of these two says where the pixels go. The file must outlive the writer.
  void store_in(const File& file, int64_t start);
  /// `compress` is called once, when all pixels have come. Until then they wait in `folder`.
  void compress_with(Compress compress, std::filesystem::path folder);

  void write(const vx_region& region, const void* pixels);
  void finish();

 private:
  const vx_host* host_;
  vx_image_info info_;
  AxisOrder order_;
  Compress compress_;
  std::filesystem::path folder_;
  std::shared_ptr<const File> spool_;
  std::optional<RawPixels> target_;
};

}  // namespace storage
