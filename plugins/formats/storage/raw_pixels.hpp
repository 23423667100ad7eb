// Regions of an image that lies uncompressed in a file.
#pragma once

#include <functional>

#include "storage/file.hpp"
#include "storage/layout.hpp"

namespace storage {

/// Moves pixels on all threads, with a small buffer for each. The file must outlive it.
class RawPixels {
 public:
  RawPixels(const vx_host* host, const File& file, int64_t start, const vx_image_info& info,
            const AxisOrder& order, bool swapped = false);

  /// `pixels` is the place of the region's corner.
  void read(const vx_region& region, char* pixels, const Strides& strides) const;
  void read(const vx_region& region, void* pixels) const {
    read(region, static_cast<char*>(pixels), strides_of(region));
  }
  /// In the machine's byte order. The file must have its full size already.
  void write(const vx_region& region, const void* pixels) const;

 private:
  /// Covers the region with boxes that suit the file, and may reach beyond the region.
  void for_each_piece(const vx_region& region,
                      const std::function<void(const vx_region&)>& body) const;
  /// Calls `move(position in the file, position in the piece, bytes)`.
  template <class Move>
  void for_each_run(const vx_region& piece, const Move& move) const;
  void load(const vx_region& piece, char* stored) const;
  void store(const vx_region& piece, const char* stored) const;

  const vx_host* host_;
  const File* file_;
  int64_t start_;
  vx_region all_;
  int64_t element_bytes_;
  AxisOrder order_;
  bool swapped_;
};

}  // namespace storage
