// NIfTI files, single or as a pair, plain or compressed.
#include <voxloom/sdk/plugin.hpp>

#include "header.hpp"
#include "storage/gzip.hpp"

namespace nifti {
namespace {

namespace fs = std::filesystem;
using FilePointer = std::shared_ptr<const storage::File>;

bool has_extension(const fs::path& path, const char* extension) {
  return strcasecmp(path.extension().c_str(), extension) == 0;
}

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
  Reader(const vx_host* host, const char* path, vx_image_info& info, const vx_sink* warnings)
      : host_(host),
        file_(std::make_shared<storage::File>(path, O_RDONLY)),
        compression_(compression_of(*file_)) {
    if (file_->size() == 0) {
      throw vx::file_error("it is empty");
    }
    storage::Source start(file_, 0, compression_);
    header_ = read_header(start, warnings);
    if (header_.pair) {
      // These bytes are all pixels, which could start as gzip does.
      const fs::path pixels = image_file_of(path);
      file_ = storage::open_data_file(pixels);
      compression_ =
          has_extension(pixels, ".gz") ? storage::Compression::deflate : storage::Compression::none;
    }
    storage::Source source(file_, 0, compression_);
    source.skip(header_.offset);
    source.require_pixels(header_.info);
    info = header_.info;
    info.type = scaled() ? vx::real_type(info.type) : info.type;
  }

  void read(const vx_region& all, void* pixels) const {
    if (!scaled()) {
      read_stored(pixels);
      return;
    }
    vx::with_type(header_.info.type, [&]<class T>(T) {
      using Real = std::conditional_t<vx::real_type(vx::type_of<T>) == VX_FLOAT32, float, double>;
      std::vector<T> stored(vx::element_count(all));
      read_stored(stored.data());
      std::ranges::transform(stored, static_cast<Real*>(pixels), [&](T value) {
        return static_cast<Real>(static_cast<double>(value) * header_.slope + header_.intercept);
      });
    });
  }

 private:
  [[nodiscard]] bool scaled() const { return header_.slope != 1 || header_.intercept != 0; }

  void read_stored(void* pixels) const {
    storage::Source source(file_, 0, compression_);
    source.skip(header_.offset);
    storage::Layout(host_, header_.info, axis_order(header_.info)).load(pixels, [&](char* stored) {
      source.read_pixels(header_.info, header_.swapped, stored);
    });
  }

  const vx_host* host_;
  FilePointer file_;
  storage::Compression compression_;
  Header header_;
};

class Writer {
 public:
  static void check(const char* path, const vx_image_info&, const vx_sink*) {
    if (has_extension(path, ".hdr")) {
      throw vx::file_error("NIfTI is written as one file; name it .nii or .nii.gz");
    }
  }

  Writer(const vx_host* host, const char* path, const vx_image_info& info)
      : host_(host),
        file_(path, storage::File::new_file),
        info_(info),
        compressed_(has_extension(path, ".gz")) {}

  void write(const vx_region&, const void* pixels) const {
    const std::string header = header_bytes(info_);
    storage::Layout(host_, info_, axis_order(info_)).store(pixels, [&](std::string_view stored) {
      if (compressed_) {
        storage::append_gzip(host_, file_, {header, stored});
      } else {
        file_.append(header);
        file_.append(stored);
      }
    });
  }

  void commit() { file_.close(); }

 private:
  const vx_host* host_;
  storage::File file_;
  vx_image_info info_;
  bool compressed_;
};

}  // namespace
}  // namespace nifti

VX_PLUGIN("nifti", VOXLOOM_VERSION, plugin) {
  static constexpr auto extensions =
      std::to_array<const char*>({".nii", ".nii.gz", ".hdr", nullptr});
  vx_format format = vx::format("nifti", "NIfTI-1 and NIfTI-2.", extensions.data());
  format.probe = [](vx_bytes head) -> uint32_t {
    return nifti::has_signature(storage::text_of(head));
  };
  vx::set_reader<nifti::Reader>(format);
  vx::set_writer<nifti::Writer>(format);
  plugin.add(format);
}
