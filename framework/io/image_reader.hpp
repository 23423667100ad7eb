// A stored image that is open for reading.
#pragma once

#include "execute/store.hpp"
#include "io/source_files.hpp"
#include "plugin/registry.hpp"

namespace voxloom::host {

class ImageReader {
 public:
  struct Header {
    std::filesystem::path path;
    vx_image_info info = vx::blank_info();
    /// The other files that it reads.
    Paths companions{};
    bool reads_regions = false;
    /// The unit in which it is stored, if its format tells.
    std::array<int64_t, VX_AXIS_COUNT> block = {1, 1, 1, 1, 1};
  };

  ImageReader() = default;
  ImageReader(const ImageReader&) = delete;
  ImageReader& operator=(const ImageReader&) = delete;
  virtual ~ImageReader() = default;

  [[nodiscard]] virtual const Header& header() const = 0;
  /// Any thread may call it.
  virtual void read(const vx_region& region, std::byte* pixels) = 0;

  [[nodiscard]] const vx_image_info& info() const { return header().info; }
  View read_whole(Lane& host);
};

using ReaderPointer = std::shared_ptr<ImageReader>;

/// Reads the header of a file, a folder or a numbered sequence, whose name may end with options.
ReaderPointer open_image(const std::filesystem::path& name, Registry& registry, Services& services);

StorePointer reading_store(ReaderPointer reader, DevicePointer host);
/// Reads the whole image now if the format reads no regions.
StorePointer store_of(const ReaderPointer& reader, const DevicePointer& host);

}  // namespace voxloom::host
