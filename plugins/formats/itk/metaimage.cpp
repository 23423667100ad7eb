// MetaImage, with the pixels in the header's file or in one other. ITK's MetaIO prints what
// it finds wrong and overruns its buffers on damaged headers, so it is not used.
#include "formats.hpp"
#include "metaimage_header.hpp"
#include "storage/paths.hpp"
#include "storage/pixel_reader.hpp"
#include "storage/promises.hpp"
#include "storage/signature.hpp"

namespace itk_formats {
namespace {

bool is_true(const storage::Fields& fields, const std::string& key, bool absent) {
  return fields.has(key) ? fields.text(key).find_first_of("Tt1") == 0 : absent;
}

class Reader {
 public:
  Reader(const vx_host* host, const vx::File& file, vx_image_info& info, const vx_sink* warnings) {
    const auto own = std::make_shared<storage::File>(file.path(), O_RDONLY);
    const std::string header = meta_header_of(*own);
    const storage::Fields fields(header);
    read_meta_header(fields, info, warnings);
    storage::StoredPixels stored{own, std::ssize(header)};
    locate(file.path(), fields, info, stored);
    pixels_.emplace(host, info, storage::interleaved_order, stored);
  }

  void read(const vx_region& region, void* pixels) { pixels_->read(region, pixels); }
  [[nodiscard]] const std::vector<std::filesystem::path>& companions() const { return companions_; }

 private:
  /// `stored` starts as what follows the header.
  void locate(const std::filesystem::path& path, const storage::Fields& fields,
              const vx_image_info& info, storage::StoredPixels& stored) {
    const std::string name = fields.text("ElementDataFile");
    if (!is_true(fields, "BinaryData", true) || name.starts_with("LIST") ||
        name.find('%') != std::string::npos) {
      throw vx::file_error("its pixels are text or lie in several files; save it as one .mha file");
    }
    if (strcasecmp(name.c_str(), "LOCAL") != 0) {
      companions_.push_back(storage::companion_path(path, name));
      stored = {storage::open_data_file(companions_.back())};
    }
    stored.swapped = big_endian != is_true(fields, "BinaryDataByteOrderMSB",
                                           is_true(fields, "ElementByteOrderMSB", big_endian));
    const bool compressed = is_true(fields, "CompressedData", false);
    stored.compression = compressed ? storage::Compression::deflate : storage::Compression::none;
    // A HeaderSize of -1 means that the pixels end the file.
    const auto skipped = fields.number<int64_t>("HeaderSize", 0);
    if (skipped > 0) {
      stored.start = skipped;
    } else if (skipped == -1 && !compressed) {
      stored.start = std::max(
          stored.start, vx::cast<int64_t>(stored.file->size() - storage::promised_bytes(info)));
    }
  }

  std::vector<std::filesystem::path> companions_;
  std::optional<storage::PixelReader> pixels_;
};

}  // namespace

vx_format metaimage_format() {
  static constexpr auto extensions = std::to_array<const char*>({".mha", ".mhd", nullptr});
  vx_format format = headed_format<Reader, MetaHeader>(
      "metaimage", "MetaImage, in one file or two.", extensions.data());
  format.probe = [](vx_bytes head) -> uint32_t {
    return storage::text_of(head).starts_with("ObjectType = Image");
  };
  return format;
}

}  // namespace itk_formats
