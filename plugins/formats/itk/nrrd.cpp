// NRRD, with the header attached or detached.
#include "formats.hpp"
#include "headed_file.hpp"
#include "nrrd_header.hpp"

namespace itk_formats {
namespace {

constexpr std::string_view magic = "NRRD0";

class Reader {
 public:
  Reader(const vx_host* host, const char* path, vx_image_info& info, const vx_sink* warnings)
      : host_(host), path_(path) {
    const std::string head = storage::File(path, O_RDONLY).head(magic.size());
    if (head != magic) {
      throw vx::file_error(head.empty() ? "it is empty" : "it does not start as a NRRD file does");
    }
    const auto lock = lock_nrrd_library();
    const NrrdPointer nrrd(nrrdNew(), nrrdNuke);
    const NrrdStatePointer state(nrrdIoStateNew(), nrrdIoStateNix);
    state->skipData = 1;
    state->keepNrrdDataFileOpen = 1;
    check_nrrd(nrrdLoad(nrrd.get(), path, state.get()));
    // It is open, at the first pixel, if there is one data file.
    const std::unique_ptr<FILE, FILE* (*)(FILE*)> data(state->dataFile, airFclose);
    order_ = read_nrrd_header(*nrrd, info, warnings);
    info_ = info;
    if (data && (state->encoding == nrrdEncodingRaw || state->encoding->isCompression != 0)) {
      stored_ = locate(data.get(), *state);
      stored_->require(info);
    }
  }

  void read(const vx_region&, void* pixels) const {
    storage::Layout(host_, info_, order_).load(pixels, [&](char* stored) {
      if (stored_) {
        stored_->read(info_, stored);
      } else {
        load(stored);
      }
    });
  }

 private:
  static StoredPixels locate(FILE* data, const NrrdIoState& state) {
    StoredPixels stored{std::make_shared<storage::File>(fcntl(fileno(data), F_DUPFD_CLOEXEC, 0)),
                        ftello(data)};
    stored.swapped = state.endian != airEndianUnknown && state.endian != airMyEndian();
    if (state.encoding->isCompression != 0) {
      if (state.byteSkip < 0) {
        throw vx::file_error("its compressed data has a negative byte skip; save it without one");
      }
      stored.compression = state.encoding == nrrdEncodingGzip ? storage::Compression::deflate
                                                              : storage::Compression::bzip2;
      stored.skipped = state.byteSkip;
    }
    return stored;
  }

  /// For pixels as text, or in several files.
  void load(char* stored) const {
    const auto lock = lock_nrrd_library();
    const NrrdPointer nrrd(nrrdNew(), nrrdNuke);
    check_nrrd(nrrdLoad(nrrd.get(), path_.c_str(), nullptr));
    const size_t bytes = nrrdElementNumber(nrrd.get()) * nrrdElementSize(nrrd.get());
    if (bytes != vx::byte_count(info_)) {
      throw vx::file_error("it changed while it was being read");
    }
    std::memcpy(stored, nrrd->data, bytes);
  }

  const vx_host* host_;
  std::string path_;
  vx_image_info info_{};
  storage::AxisOrder order_{};
  std::optional<StoredPixels> stored_;
};

}  // namespace

vx_format nrrd_format() {
  static constexpr auto extensions = std::to_array<const char*>({".nrrd", ".nhdr", nullptr});
  vx_format format = vx::format("nrrd", "NRRD, through ITK.", extensions.data());
  format.probe = [](vx_bytes head) -> uint32_t {
    return storage::text_of(head).starts_with(magic);
  };
  vx::set_reader<Reader>(format);
  vx::set_writer<HeadedWriter<NrrdHeader>>(format);
  return format;
}

}  // namespace itk_formats
