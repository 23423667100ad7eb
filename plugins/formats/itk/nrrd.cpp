// NRRD, with the header attached or detached.
#include <climits>

#include "formats.hpp"
#include "nrrd_header.hpp"
#include "storage/pixel_reader.hpp"

namespace itk_formats {
namespace {

constexpr std::string_view magic = "NRRD0";

/// The names of the files that a header lists, or numbers after a pattern.
std::vector<std::string> data_files(const NrrdIoState& state) {
  std::vector<std::string> names(state.dataFN, state.dataFN + state.dataFNArr->len);
  if (state.dataFNFormat != nullptr) {
    const int64_t count = (int64_t{state.dataFNMax} - state.dataFNMin) / state.dataFNStep + 1;
    for (int index = 0; index < count; ++index) {
      std::array<char, PATH_MAX> name{};
      std::snprintf(name.data(), name.size(), state.dataFNFormat,
                    state.dataFNMin + index * state.dataFNStep);
      names.emplace_back(name.data());
    }
  }
  return names;
}

class Reader {
 public:
  Reader(const vx_host* host, const vx::File& file, vx_image_info& info, const vx_sink* warnings)
      : host_(host), path_(file.path()) {
    const std::string head = storage::File(file.path(), O_RDONLY).head(magic.size());
    if (head != magic) {
      throw vx::file_error(head.empty() ? "it is empty" : "it does not start as a NRRD file does");
    }
    const auto lock = lock_nrrd_library();
    const NrrdPointer nrrd(nrrdNew(), nrrdNuke);
    const NrrdStatePointer state(nrrdIoStateNew(), nrrdIoStateNix);
    state->skipData = 1;
    state->keepNrrdDataFileOpen = 1;
    check_nrrd(nrrdLoad(nrrd.get(), file.path(), state.get()));
    // It is open, at the first pixel, if there is one data file.
    const std::unique_ptr<FILE, FILE* (*)(FILE*)> data(state->dataFile, airFclose);
    for (const std::string& name : data_files(*state)) {
      companions_.push_back(storage::companion_path(path_, name));
    }
    order_ = read_nrrd_header(*nrrd, info, warnings);
    info_ = info;
    if (data && (state->encoding == nrrdEncodingRaw || state->encoding->isCompression != 0)) {
      pixels_.emplace(host, info, order_, locate(data.get(), *state));
    }
  }

  void read(const vx_region& region, void* pixels) {
    if (!pixels_) {
      pixels_.emplace(host_, info_, order_, storage::StoredPixels{load()});
    }
    pixels_->read(region, pixels);
  }

  [[nodiscard]] const std::vector<std::filesystem::path>& companions() const { return companions_; }

 private:
  static storage::StoredPixels locate(FILE* data, const NrrdIoState& state) {
    storage::StoredPixels stored{
        std::make_shared<storage::File>(fcntl(fileno(data), F_DUPFD_CLOEXEC, 0)), ftello(data)};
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
  [[nodiscard]] std::shared_ptr<const storage::File> load() const {
    const auto lock = lock_nrrd_library();
    const NrrdPointer nrrd(nrrdNew(), nrrdNuke);
    check_nrrd(nrrdLoad(nrrd.get(), path_.c_str(), nullptr));
    const size_t bytes = nrrdElementNumber(nrrd.get()) * nrrdElementSize(nrrd.get());
    if (bytes != vx::byte_count(info_)) {
      throw vx::file_error("it changed while it was being read");
    }
    const char* next = static_cast<const char*>(nrrd->data);
    return storage::unpacked_file(host_, vx::byte_count(info_), [&](char* data, int64_t count) {
      std::memcpy(data, std::exchange(next, next + count), count);
    });
  }

  const vx_host* host_;
  std::string path_;
  vx_image_info info_{};
  storage::AxisOrder order_{};
  std::vector<std::filesystem::path> companions_;
  std::optional<storage::PixelReader> pixels_;
};

}  // namespace

vx_format nrrd_format() {
  static constexpr auto extensions = std::to_array<const char*>({".nrrd", ".nhdr", nullptr});
  vx_format format =
      headed_format<Reader, NrrdHeader>("nrrd", "NRRD, through ITK.", extensions.data());
  format.probe = [](vx_bytes head) -> uint32_t {
    return storage::text_of(head).starts_with(magic);
  };
  return format;
}

}  // namespace itk_formats
