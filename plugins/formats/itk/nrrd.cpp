// NRRD, with the header attached or detached.
#include "formats.hpp"
#include "nrrd_header.hpp"
#include "nrrd_lines.hpp"
#include "storage/paths.hpp"
#include "storage/pixel_reader.hpp"
#include "storage/promises.hpp"
#include "storage/signature.hpp"
#include "storage/text_source.hpp"

namespace itk_formats {
namespace {

constexpr std::string_view magic = "NRRD0";

int64_t after_lines(const storage::File& file, int64_t start, int64_t lines) {
  constexpr int64_t bytes_per_step = 1 << 16;
  for (std::string step; lines > 0;) {
    step.resize(std::clamp<int64_t>(file.size() - start, 1, bytes_per_step));
    file.read(start, step.data(), std::ssize(step));
    for (size_t at = 0; lines > 0 && at < step.size(); ++at, ++start) {
      lines -= step[at] == '\n' ? 1 : 0;
    }
  }
  return start;
}

void check_file_count(const Nrrd& nrrd, const NrrdLines& lines) {
  const size_t count = lines.data_files.size();
  const int64_t axes = *lines.axes_per_file == 0 ? nrrd.dim - 1 : *lines.axes_per_file;
  size_t expected = 1;
  for (int64_t axis = axes; axis < nrrd.dim; ++axis) {
    expected *= nrrd.axis[axis].size;
  }
  const bool are_slabs = axes == nrrd.dim && count > 0 && nrrd.axis[axes - 1].size % count == 0;
  if (count != expected && !are_slabs) {
    throw vx::file_error(
        vx::text("its header is damaged: its sizes do not fit its ", count, " data files"));
  }
}

class Reader {
 public:
  Reader(const vx_host* host, const vx::File& file, vx_image_info& info, const vx_sink* warnings)
      : host_(host), file_(std::make_shared<storage::File>(file.path(), O_RDONLY)) {
    if (const std::string head = file_->head(magic.size()); head != magic) {
      throw vx::file_error(head.empty() ? "it is empty" : "it does not start as a NRRD file does");
    }
    read_header(warnings);
    info = info_;
    for (const std::string& name : lines_.data_files) {
      companions_.push_back(storage::companion_path(file.path(), name));
    }
    if (companions_.size() <= 1 && !notation_) {
      pixels_.emplace(host, info, order_, locate(0));
      return;
    }
    for (size_t index = 0; index < file_count(); ++index) {
      source_of(index);
    }
  }

  void read(const vx_region& region, void* pixels) {
    if (!pixels_) {
      pixels_.emplace(host_, info_, order_,
                      storage::StoredPixels{.file = joined(), .swapped = swapped_});
    }
    pixels_->read(region, pixels);
  }

  [[nodiscard]] const std::vector<std::filesystem::path>& companions() const { return companions_; }

 private:
  /// Gives a file's pixels in order. `last` tells it of their end.
  using Next = std::function<void(char* data, int64_t bytes, bool last)>;

  void read_header(const vx_sink* warnings) {
    const auto lock = lock_nrrd_library();
    lines_ = read_nrrd_lines(*file_);
    const NrrdPointer nrrd(nrrdNew(), nrrdNuke);
    const NrrdStatePointer state(nrrdIoStateNew(), nrrdIoStateNix);
    const std::unique_ptr<FILE, FILE* (*)(FILE*)> text(
        fmemopen(lines_.for_library.data(), lines_.for_library.size(), "r"), airFclose);
    state->skipData = 1;
    check_nrrd(nrrdRead(nrrd.get(), text.get(), state.get()));
    order_ = read_nrrd_header(*nrrd, info_, warnings);
    if (lines_.axes_per_file) {
      check_file_count(*nrrd, lines_);
    }
    const NrrdEncoding* encoding = state->encoding;
    if (encoding->isCompression != 0) {
      compression_ = encoding == nrrdEncodingGzip ? storage::Compression::deflate
                                                  : storage::Compression::bzip2;
    } else if (encoding != nrrdEncodingRaw) {
      notation_ = encoding == nrrdEncodingAscii ? storage::Notation::numbers
                                                : storage::Notation::hexadecimal;
    }
    swapped_ = encoding != nrrdEncodingAscii && state->endian != airEndianUnknown &&
               state->endian != airMyEndian();
    if (lines_.byte_skip < 0 && encoding != nrrdEncodingRaw) {
      throw vx::file_error("only raw data can have a negative byte skip; save it without one");
    }
  }

  [[nodiscard]] size_t file_count() const { return std::max<size_t>(companions_.size(), 1); }

  /// The pixels of one data file, as a row.
  [[nodiscard]] vx_image_info share() const {
    vx_image_info row = vx::blank_info(info_.type);
    row.shape[VX_X] = vx::cast<int64_t>(storage::promised_bytes(info_) /
                                        vx::type_bytes(info_.type) / file_count());
    return row;
  }

  [[nodiscard]] storage::StoredPixels locate(size_t index) const {
    const auto file = companions_.empty() ? file_ : storage::open_data_file(companions_[index]);
    int64_t start = after_lines(*file, companions_.empty() ? lines_.end : 0, lines_.line_skip);
    if (lines_.byte_skip < 0) {
      start = std::max(start, vx::cast<int64_t>(file->size() - storage::promised_bytes(share())));
    }
    return {file, start, compression_, std::max<int64_t>(lines_.byte_skip, 0), swapped_};
  }

  /// Throws if the file is too short.
  Next source_of(size_t index) const {
    const storage::StoredPixels stored = locate(index);
    if (notation_) {
      const int64_t start = stored.start + std::min(stored.skipped, stored.file->size());
      storage::TextSource text(stored.file, start, info_.type, *notation_);
      text.require_pixels(share());
      return [text](char* data, int64_t bytes, bool) mutable { text.read(data, bytes); };
    }
    const auto source = std::make_shared<storage::Source>(stored.file, stored.start, compression_);
    source->skip(stored.skipped);
    source->require_pixels(share());
    return [source](char* data, int64_t bytes, bool last) {
      source->read(data, bytes);
      if (last) {
        source->finish();
      }
    };
  }

  /// Pixels that are text, or lie in several files, as those of one raw file.
  [[nodiscard]] std::shared_ptr<const storage::File> joined() const {
    size_t opened = 0;
    int64_t unread = 0;
    Next next;
    return storage::unpacked_file(host_, vx::byte_count(info_), [&](char* data, int64_t bytes) {
      for (int64_t done = 0; done < bytes;) {
        if (unread == 0) {
          next = source_of(opened++);
          unread = vx::byte_count(share());
        }
        const int64_t count = std::min(bytes - done, unread);
        unread -= count;
        next(data + done, count, unread == 0);
        done += count;
      }
    });
  }

  const vx_host* host_;
  std::shared_ptr<const storage::File> file_;
  NrrdLines lines_;
  vx_image_info info_ = vx::blank_info();
  storage::AxisOrder order_{};
  storage::Compression compression_ = storage::Compression::none;
  std::optional<storage::Notation> notation_;
  bool swapped_ = false;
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
