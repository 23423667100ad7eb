// An image that many processes write, and may then read.
#pragma once

#include "execute/store.hpp"
#include "io/file_name.hpp"
#include "plugin/registry.hpp"

namespace voxloom::host {

/// It holds nothing open, and any thread may use it. abi/shared_format.h has the order of calls.
class SharedImage {
 public:
  /// Nothing if the format that the name asks for takes only one writer.
  static std::optional<SharedImage> named(const FileName& file, const vx_image_info& info,
                                          Registry& registry, Services& services);
  /// In the first format that offers itself for scratch images, which adds its extension to `stem`.
  static SharedImage scratch(const std::filesystem::path& stem, const vx_image_info& info,
                             Registry& registry, Services& services);

  [[nodiscard]] const std::filesystem::path& path() const { return file_.path(); }
  [[nodiscard]] std::array<int64_t, VX_AXIS_COUNT> block() const;
  /// The number of parts in each pass.
  [[nodiscard]] std::vector<int64_t> passes() const;

  /// Each region has a writer of its own, so one may be written twice.
  void write(const vx_region& region, const std::byte* pixels) const;
  void finish(uint32_t pass, int64_t first_part, int64_t count) const;

 private:
  SharedImage(FileName file, const vx_image_info& info, const vx_format& format,
              const vx_shared_format& sharing, Services& services)
      : file_(std::move(file)),
        info_(info),
        format_(&format),
        sharing_(&sharing),
        services_(&services) {}

  template <class Function>
  void call(const Function& function) const;
  [[nodiscard]] std::shared_ptr<vx_writer> new_writer() const;

  FileName file_;
  vx_image_info info_;
  const vx_format* format_;
  const vx_shared_format* sharing_;
  Services* services_;
};

StorePointer writing_store(SharedImage image, vx_type type, DevicePointer host);

}  // namespace voxloom::host
