// An image file that is open for reading.
#pragma once

#include "execute/store.hpp"
#include "plugin/registry.hpp"

namespace voxloom::host {

class ImageReader {
 public:
  /// Reads the header.
  ImageReader(const std::filesystem::path& file, Registry& registry, Services& services);

  [[nodiscard]] const vx_image_info& info() const { return info_; }
  [[nodiscard]] bool reads_regions() const {
    return (format_.flags & VX_FORMAT_READS_REGIONS) != 0;
  }

  /// Any thread may call it.
  void read(const vx_region& region, std::byte* pixels);
  View read_whole(Lane& host);

 private:
  template <class Function>
  void call(const Function& function);

  std::filesystem::path file_;
  const vx_format& format_;
  Services& services_;
  vx_image_info info_ = vx::blank_info();
  std::mutex mutex_;
  std::shared_ptr<vx_reader> reader_;
};

StorePointer reading_store(std::shared_ptr<ImageReader> reader, DevicePointer host);

}  // namespace voxloom::host
