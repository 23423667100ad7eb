// NIfTI files, single or as a pair, plain or compressed.
#include <voxloom/sdk/plugin.hpp>

#include "header.hpp"
#include "storage/gzip.hpp"
#include "storage/paths.hpp"
#include "storage/pixel_reader.hpp"
#include "storage/signature.hpp"

namespace nifti {
namespace {

namespace fs = std::filesystem;
using storage::has_extension;

/// The contents decide, because downloads and archives often leave the name wrong.
storage::Compression compression_of(const storage::File& file) {
  return file.head(2) == "\x1f\x8b" ? storage::Compression::deflate : storage::Compression::none;
}

fs::path image_file_of(const fs::path& header) {
  fs::path plain =
      fs::path(header).replace_extension(header.extension() == ".HDR" ? ".IMG" : ".img");
  const fs::path compressed = plain.string() + ".gz";
  return !fs::exists(plain) && fs::exists(compressed) ? compressed : plain;
}

class Reader {
 public:
  Reader(const vx_host* host, const vx::File& file, vx_image_info& info, const vx_sink* warnings) {
    storage::StoredPixels stored{std::make_shared<storage::File>(file.path(), O_RDONLY)};
    if (stored.file->size() == 0) {
      throw vx::file_error("it is empty");
    }
    stored.compression = compression_of(*stored.file);
    storage::Source start(stored.file, 0, stored.compression);
    header_ = read_header(start, warnings);
    if (header_.pair) {
      // These bytes are all pixels, which could start as gzip does.
      const fs::path& pixels = companions_.emplace_back(image_file_of(file.path()));
      stored.file = storage::open_data_file(pixels);
      stored.compression =
          has_extension(pixels, ".gz") ? storage::Compression::deflate : storage::Compression::none;
    }
    stored.skipped = header_.offset;
    stored.swapped = header_.swapped;
    pixels_.emplace(host, header_.info, axis_order(header_.info), stored);
    info = header_.info;
    info.type = scaled() ? vx::real_type(info.type) : info.type;
  }

  void read(const vx_region& region, void* pixels) {
    pixels_->read(region, pixels);
    if (!scaled()) {
      return;
    }
    // A scaled value is at least as wide as a stored one, so this works in place from the end.
    vx::with_type(header_.info.type, [&]<class T>(T stored) {
      using Real = std::conditional_t<vx::real_type(vx::type_of<T>) == VX_FLOAT32, float, double>;
      char* const bytes = static_cast<char*>(pixels);
      for (int64_t index = vx::element_count(region) - 1; index >= 0; --index) {
        std::memcpy(&stored, bytes + index * sizeof(T), sizeof(T));
        const auto value =
            static_cast<Real>(static_cast<double>(stored) * header_.slope + header_.intercept);
        std::memcpy(bytes + index * sizeof(Real), &value, sizeof(Real));
      }
    });
  }

  [[nodiscard]] const std::vector<fs::path>& companions() const { return companions_; }

 private:
  [[nodiscard]] bool scaled() const { return header_.slope != 1 || header_.intercept != 0; }

  Header header_;
  std::vector<fs::path> companions_;
  std::optional<storage::PixelReader> pixels_;
};

class Writer {
 public:
  /// NIfTI holds every image.
  static void check(const vx::File&, const vx_image_info&, const vx_sink*) {}

  Writer(const vx_host* host, const vx::File& file, const vx_image_info& info)
      : file_(file.path(), storage::File::new_file), pixels_(host, info, axis_order(info)) {
    if (!has_extension(file.path(), ".gz")) {
      file_.append(header_bytes(info));
      pixels_.store_in(file_, file_.size());
      return;
    }
    pixels_.compress_with(
        [this, host, info](const storage::ReadBytes& read) {
          storage::append_deflated(host, file_, storage::Framing::gzip, header_bytes(info),
                                   vx::byte_count(info), read);
        },
        fs::path(file.path()).parent_path());
  }

  void write(const vx_region& region, const void* pixels) { pixels_.write(region, pixels); }
  void commit() {
    pixels_.finish();
    file_.close();
  }

 private:
  storage::File file_;
  storage::PixelWriter pixels_;
};

}  // namespace
}  // namespace nifti

VX_PLUGIN("nifti", VOXLOOM_VERSION, plugin) {
  static constexpr auto extensions = std::to_array<const char*>({".nii", ".nii.gz", nullptr});
  vx_format format = vx::format("nifti", "NIfTI-1 and NIfTI-2.", extensions.data());
  format.flags = VX_FORMAT_READS_REGIONS | VX_FORMAT_WRITES_REGIONS;
  format.probe = [](vx_bytes head) -> uint32_t {
    return nifti::has_signature(storage::text_of(head));
  };
  vx::set_reader<nifti::Reader>(format);
  vx::set_writer<nifti::Writer>(format);
  plugin.add(format);

  static constexpr auto pair_extensions = std::to_array<const char*>({".hdr", nullptr});
  vx_format pair =
      vx::format("nifti_pair", "NIfTI as a .hdr and an .img file.", pair_extensions.data());
  pair.flags = VX_FORMAT_READS_REGIONS;
  vx::set_reader<nifti::Reader>(pair);
  plugin.add(pair);
}
