#pragma once

#include "page_reader.hpp"
#include "stack.hpp"

namespace tiff_format {

class Reader {
 public:
  Reader(const vx_host* host, const vx::File& file, vx_image_info& info, const vx_sink* warnings);
  void read(const vx_region& region, void* pixels);
  [[nodiscard]] const std::vector<std::filesystem::path>& companions() const {
    return series_.companions;
  }

 private:
  [[nodiscard]] std::vector<PagePart> parts_of(const vx_region& region, char* pixels) const;

  const vx_host* host_;
  Series series_;
  BlockCache cache_;
  /// One for each worker, made when it is first needed.
  std::vector<std::unique_ptr<PageReader>> readers_;
};

}  // namespace tiff_format
