// Formats with a text header, followed by the pixels or naming a file that holds them. ITK reports
// neither a short file nor a full disk reliably, so the pixels do not move through it.
#pragma once

#include "storage/gzip.hpp"
#include "storage/paths.hpp"

namespace itk_formats {

/// What a header says of its pixels.
struct DataPlace {
  /// Empty if they follow the header.
  std::string file;
  bool compressed = false;
  /// The length of a header does not depend on this.
  int64_t compressed_bytes = 0;
};

/// Writes pixels with their channels interleaved. `Header` has these members:
///
///     static constexpr const char* detached_extension;
///     static constexpr const char* compressed_extension;
///     static constexpr storage::Framing framing;
///     static std::string text(const vx_image_info&, const DataPlace&);
template <class Header>
class HeadedWriter {
 public:
  static void check(const vx::File& file, const vx_image_info&, const vx_sink*) {
    const std::string name = place_for(file).file;
    if (name.find_first_of("%\r\n\\") != std::string::npos || name.starts_with(' ') ||
        name.starts_with("LIST")) {
      throw vx::file_error(
          "its header cannot refer to a data file of that name; choose a plainer one");
    }
  }

  HeadedWriter(const vx_host* host, const vx::File& file, const vx_image_info& info)
      : info_(info),
        place_(place_for(file)),
        file_(file.path(), storage::File::new_file),
        pixels_(host, info, storage::interleaved_order) {
    const std::filesystem::path folder = std::filesystem::path(file.path()).parent_path();
    file_.append(Header::text(info, place_));
    if (!place_.file.empty()) {
      detached_.emplace(folder / place_.file, storage::File::new_file);
    }
    const storage::File& data = detached_ ? *detached_ : file_;
    if (!place_.compressed) {
      pixels_.store_in(data, data.size());
      return;
    }
    pixels_.compress_with(
        [this, host, &data](const storage::ReadBytes& read) {
          const int64_t start = data.size();
          storage::append_deflated(host, data, Header::framing, "", vx::byte_count(info_), read);
          place_.compressed_bytes = data.size() - start;
          const std::string header = Header::text(info_, place_);
          file_.write(0, header.data(), std::ssize(header));
        },
        folder);
  }

  void write(const vx_region& region, const void* pixels) { pixels_.write(region, pixels); }
  void commit() {
    pixels_.finish();
    if (detached_) {
      detached_->close();
    }
    file_.close();
  }

 private:
  /// A data file keeps the header's extension, so that a.mhd and a.nhdr do not share a.raw.
  static DataPlace place_for(const vx::File& file) {
    const std::filesystem::path path = file.path();
    const bool compressed = file.choice("compression", {"none", "gzip"}) == "gzip";
    if (!storage::has_extension(path, Header::detached_extension)) {
      return {"", compressed};
    }
    return {path.filename().string() + (compressed ? Header::compressed_extension : ".raw"),
            compressed};
  }

  vx_image_info info_;
  DataPlace place_;
  storage::File file_;
  std::optional<storage::File> detached_;
  storage::PixelWriter pixels_;
};

template <class Reader, class Header>
vx_format headed_format(const char* name, const char* summary, const char* const* extensions) {
  static constexpr auto write_options = std::to_array<const char*>({"compression", nullptr});
  vx_format format = vx::format(name, summary, extensions);
  format.flags = VX_FORMAT_READS_REGIONS | VX_FORMAT_WRITES_REGIONS;
  format.write_options = write_options.data();
  vx::set_reader<Reader>(format);
  vx::set_writer<HeadedWriter<Header>>(format);
  return format;
}

}  // namespace itk_formats
