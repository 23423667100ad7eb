#include "writer.hpp"

#include <sys/mman.h>

#include "imagej.hpp"
#include "ome.hpp"
#include "storage/geometry.hpp"
#include "storage/paths.hpp"

namespace tiff_format {
namespace {

constexpr int64_t bytes_per_strip = 1 << 18;
constexpr int64_t strips_per_thread = 16;
constexpr storage::AxisOrder hyperstack_order = {VX_X, VX_Y, VX_C, VX_Z, VX_T};

bool names_ome(const std::filesystem::path& path) {
  return storage::has_extension(path.stem(), ".ome");
}

int compression_of(const vx::File& file) {
  const std::string name = file.choice("compression", {"none", "deflate", "zstd", "lzw"});
  const int scheme = name == "deflate" ? COMPRESSION_ADOBE_DEFLATE
                     : name == "zstd"  ? COMPRESSION_ZSTD
                     : name == "lzw"   ? COMPRESSION_LZW
                                       : COMPRESSION_NONE;
  if (TIFFIsCODECConfigured(scheme) == 0) {
    throw vx::file_error("this libtiff was built without " + name + "; choose another compression");
  }
  return scheme;
}

int64_t row_bytes(const Stack& stack) {
  return stack.info.shape[VX_X] * stack.samples * vx::type_bytes(stack.info.type);
}

/// "8" is BigTIFF, and "c" stops libtiff from splitting strips as it reads directories back.
const char* mode_for(const std::filesystem::path& path, const Stack& stack, int64_t description,
                     int compression) {
  constexpr int64_t room_per_directory = 1 << 10;
  constexpr int64_t room_for_strip_lists = 1 << 20;
  // LZW can turn each byte into 12 bits.
  const int64_t growth = compression == COMPRESSION_NONE ? 0 : vx::byte_count(stack.info) / 2;
  const int64_t bytes = vx::byte_count(stack.info) + growth + description + room_for_strip_lists +
                        stack.plane_count() * room_per_directory;
  const bool big = bytes > UINT32_MAX || storage::has_extension(path, ".btf") ||
                   storage::has_extension(path, ".tf8");
  return big ? "w8c" : "wc";
}

}  // namespace

void Writer::check(const vx::File& file, const vx_image_info& info, const vx_sink* warnings) {
  compression_of(file);
  if (std::max(info.shape[VX_X], info.shape[VX_Y]) > INT32_MAX) {
    throw vx::file_error("a TIFF page cannot be this large; write .npy or .nrrd");
  }
  // libtiff refuses to read further.
  constexpr int64_t most_pages = 1 << 20;
  if (info.shape[VX_Z] * info.shape[VX_C] * info.shape[VX_T] >= most_pages) {
    throw vx::file_error("a TIFF file cannot have this many pages; write .npy or .nrrd");
  }
  if (names_ome(file.path()) && !vx::is_float(info.type) && vx::type_bytes(info.type) == 8) {
    throw vx::file_error(vx::text("OME-TIFF cannot hold ", vx::type_name(info.type),
                                  "; write a plain .tif, or give the step a type of 32 bits"));
  }
  storage::warn_of_lost_direction("TIFF", info, warnings);
}

Writer::Writer(const vx_host* host, const vx::File& file, const vx_image_info& info)
    : host_(host),
      stack_{info, storage::is_picture(info) ? info.shape[VX_C] : 1},
      compression_(compression_of(file)),
      rows_per_strip_(
          stack_.plane_count() > 1 && compression_ == COMPRESSION_NONE
              ? info.shape[VX_Y]
              : std::min(vx::divide_up(bytes_per_strip, row_bytes(stack_)), info.shape[VX_Y])),
      description_(names_ome(file.path()) ? ome::description(stack_) : imagej::description(stack_)),
      handle_(file.path(), mode_for(file.path(), stack_, std::ssize(description_), compression_)),
      pixels_(host, info, stack_.samples > 1 ? storage::interleaved_order : hyperstack_order) {
  handle_.set(TIFFTAG_IMAGEDESCRIPTION, description_.c_str());
  if (compression_ == COMPRESSION_NONE) {
    pixels_.store_in(handle_.file(), lay_out());
  } else {
    pixels_.compress_with([this](const storage::ReadBytes& read) { write_compressed(read); },
                          std::filesystem::path(file.path()).parent_path());
  }
}

void Writer::commit() {
  pixels_.finish();
  handle_.close();
}

int64_t Writer::strips_per_page() const {
  return vx::divide_up(stack_.info.shape[VX_Y], rows_per_strip_);
}

int64_t Writer::rows_in(int64_t strip) const {
  return std::min(rows_per_strip_, stack_.info.shape[VX_Y] - strip * rows_per_strip_);
}

void Writer::describe_page(Handle& handle, int64_t height) const {
  const vx_image_info& info = stack_.info;
  handle.set(TIFFTAG_IMAGEWIDTH, static_cast<uint32_t>(info.shape[VX_X]));
  handle.set(TIFFTAG_IMAGELENGTH, static_cast<uint32_t>(height));
  handle.set(TIFFTAG_ROWSPERSTRIP, static_cast<uint32_t>(rows_per_strip_));
  handle.set(TIFFTAG_BITSPERSAMPLE, static_cast<int>(8 * vx::type_bytes(info.type)));
  handle.set(TIFFTAG_SAMPLESPERPIXEL, static_cast<int>(stack_.samples));
  handle.set(TIFFTAG_SAMPLEFORMAT, vx::is_float(info.type)    ? SAMPLEFORMAT_IEEEFP
                                   : vx::is_signed(info.type) ? SAMPLEFORMAT_INT
                                                              : SAMPLEFORMAT_UINT);
  handle.set(TIFFTAG_PHOTOMETRIC, stack_.samples > 1 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
  handle.set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  handle.set(TIFFTAG_COMPRESSION, compression_);
  // These are the types whose differences ImageJ can undo.
  if (compression_ != COMPRESSION_NONE && vx::type_bytes(info.type) <= 2) {
    handle.set(TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
  }
  if (stack_.samples == 4) {
    const uint16_t alpha = EXTRASAMPLE_UNASSALPHA;
    handle.set(TIFFTAG_EXTRASAMPLES, 1, &alpha);
  }
  handle.set(TIFFTAG_RESOLUTIONUNIT, RESUNIT_NONE);
  handle.set(TIFFTAG_XRESOLUTION, 1 / info.spacing[VX_X]);
  handle.set(TIFFTAG_YRESOLUTION, 1 / info.spacing[VX_Y]);
}

// ImageJ reads a stack's first directory alone, and takes the planes to follow each other without
// gaps. So all directories come first, and each has one strip, whose place fits in the directory.
int64_t Writer::lay_out() {
  for (int64_t page = 0; page < stack_.plane_count(); ++page) {
    describe_page(handle_, stack_.info.shape[VX_Y]);
    handle_.call(TIFFDeferStrileArrayWriting);
    handle_.call(TIFFWriteCheck, 0, "write");
    handle_.call(TIFFWriteDirectory);
  }
  int64_t start = 0;
  handle_.call(TIFFSetDirectory, 0);
  for (int64_t page = 0; page < stack_.plane_count(); ++page) {
    if (page > 0) {
      handle_.call(TIFFReadDirectory);
    }
    for (int64_t strip = 0; strip < strips_per_page(); ++strip) {
      handle_.reserve_strip(strip, rows_in(strip) * row_bytes(stack_));
    }
    start = page == 0 ? TIFFGetStrileOffset(handle_.get(), 0) : start;
    handle_.call(TIFFForceStrileArrayWriting);
  }
  return start;
}

// libtiff's encoders work only within a file, so each strip is first a file of its own in memory.
std::string Writer::compressed_strip(int64_t strip, const storage::ReadBytes& read) const {
  const auto [page, within] = std::div(strip, strips_per_page());
  std::string bytes(rows_in(within) * row_bytes(stack_), '\0');
  read((page * stack_.info.shape[VX_Y] + within * rows_per_strip_) * row_bytes(stack_),
       bytes.data(), std::ssize(bytes));
  Handle memory(std::make_shared<storage::File>(memfd_create("strip", MFD_CLOEXEC)), "w8");
  describe_page(memory, rows_in(within));
  if (compression_ != COMPRESSION_LZW) {
    constexpr int fastest_level = 1;
    memory.set(compression_ == COMPRESSION_ZSTD ? TIFFTAG_ZSTD_LEVEL : TIFFTAG_ZIPQUALITY,
               fastest_level);
  }
  memory.call(TIFFWriteEncodedStrip, 0, bytes.data(), std::ssize(bytes));
  bytes.resize(TIFFGetStrileByteCount(memory.get(), 0));
  memory.file().read(TIFFGetStrileOffset(memory.get(), 0), bytes.data(), std::ssize(bytes));
  return bytes;
}

void Writer::write_compressed(const storage::ReadBytes& read) {
  const int64_t count = stack_.plane_count() * strips_per_page();
  const int64_t round = strips_per_thread * vx::thread_count(host_);
  for (int64_t first = 0; first < count; first += round) {
    std::vector<std::string> strips(std::min(round, count - first));
    vx::parallel_for(host_, std::ssize(strips), [&](int64_t index, int) {
      strips[index] = compressed_strip(first + index, read);
    });
    for (int64_t index = 0; index < std::ssize(strips); ++index) {
      const int64_t within = (first + index) % strips_per_page();
      if (within == 0) {
        describe_page(handle_, stack_.info.shape[VX_Y]);
      }
      handle_.call(TIFFWriteRawStrip, within, strips[index].data(), std::ssize(strips[index]));
      if (within + 1 == strips_per_page()) {
        handle_.call(TIFFWriteDirectory);
      }
    }
  }
}

}  // namespace tiff_format
