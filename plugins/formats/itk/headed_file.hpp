// Formats with a text header, followed by the pixels or naming a file that holds them. ITK reports
// neither a short file nor a full disk reliably, so the pixels move through these classes.
#pragma once

#include <optional>

#include "storage/layout.hpp"
#include "storage/source.hpp"

namespace itk_formats {

/// Where and how a header says that the pixels are stored.
struct StoredPixels {
  std::shared_ptr<const storage::File> file;
  int64_t start = 0;
  storage::Compression compression = storage::Compression::none;
  /// Before the pixels, once they are uncompressed.
  int64_t skipped = 0;
  bool swapped = false;

  void require(const vx_image_info& info) const {
    storage::Source source(file, start, compression);
    source.skip(skipped);
    source.require_pixels(info);
  }
  void read(const vx_image_info& info, char* pixels) const {
    storage::Source source(file, start, compression);
    source.skip(skipped);
    source.read_pixels(info, swapped, pixels);
  }
};

/// Writes uncompressed pixels with their channels interleaved. `Header` has these members:
///
///     static constexpr const char* detached_extension;
///     static std::string text(const vx_image_info&, const std::string& data_file_or_empty);
template <class Header>
class HeadedWriter {
 public:
  static void check(const char* path, const vx_image_info&, const vx_sink*) {
    const std::string name = data_file(path);
    if (name.find_first_of("%\r\n\\") != std::string::npos || name.starts_with(' ') ||
        name.starts_with("LIST")) {
      throw vx::file_error(
          "its header cannot refer to a data file of that name; choose a plainer one");
    }
  }

  HeadedWriter(const vx_host* host, const char* path, const vx_image_info& info)
      : layout_(host, info, storage::interleaved_order),
        file_(std::in_place, path, storage::File::new_file) {
    const std::string name = data_file(path);
    file_->append(Header::text(info, name));
    if (!name.empty()) {
      file_->close();
      file_.emplace(std::filesystem::path(path).replace_filename(name), storage::File::new_file);
    }
  }

  void write(const vx_region&, const void* pixels) const {
    layout_.store(pixels, [&](std::string_view stored) { file_->append(stored); });
  }
  void commit() { file_->close(); }

 private:
  /// It keeps the header's extension, so that a.mhd and a.nhdr do not share a.raw.
  static std::string data_file(const std::filesystem::path& path) {
    const bool detached = strcasecmp(path.extension().c_str(), Header::detached_extension) == 0;
    return detached ? path.filename().string() + ".raw" : "";
  }

  storage::Layout layout_;
  std::optional<storage::File> file_;
};

}  // namespace itk_formats
