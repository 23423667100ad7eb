// A DICOM file or series as an image whose slices are read on demand.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "grid.hpp"
#include "picture.hpp"

namespace dicom {

class Reader {
 public:
  Reader(const vx_host* host, const vx::File& file, vx_image_info& info, const vx_sink* warnings);

  void read(const vx_region& region, void* pixels);
  [[nodiscard]] std::vector<std::filesystem::path> companions() const;

 private:
  using PicturePointer = std::shared_ptr<const Picture>;

  PicturePointer picture_of(const Slice& slice, const vx_region& region);
  void read_plane(const vx_region& region, int64_t z, int64_t channel, int64_t time, char* pixels);

  const vx_host* host_;
  std::vector<Instance> series_;
  Grid grid_;
  vx_type type_;
  /// Decoded slices that the last read used only in part, and those of the read under way.
  std::map<const Frame*, PicturePointer> cache_;
  std::map<const Frame*, PicturePointer> next_cache_;
  std::mutex mutex_;
};

}  // namespace dicom
