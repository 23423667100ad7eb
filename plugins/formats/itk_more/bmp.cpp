// Windows bitmaps of 8, 24 or 32 bits a pixel, without compression.
#include "formats.hpp"
#include "volume.hpp"

// This comes after volume.hpp.
#include <itkBMPImageIO.h>

namespace itk_more {
namespace {

constexpr int64_t header_bytes = 54;

uint32_t number_at(std::string_view header, size_t place) {
  uint32_t number = 0;
  for (int byte = 3; byte >= 0; --byte) {
    number = number << 8 | static_cast<uint8_t>(header[place + byte]);
  }
  return number;
}

/// ITK 5.2 mixes up the colours of 32-bit pixels, so the rows are read here.
class Reader {
 public:
  Reader(const vx_host*, const vx::File& file, vx_image_info& info, const vx_sink*)
      : file_(open_with_header(file, header_bytes)) {
    constexpr size_t pixels_at = 10;
    constexpr size_t version_at = 14;
    constexpr size_t compression_at = 30;
    constexpr uint32_t version_3 = 40;
    const std::string header = file_->head(header_bytes);
    if (!header.starts_with("BM")) {
      throw vx::file_error("it does not start as a BMP file does");
    }
    if (number_at(header, version_at) != version_3 || number_at(header, compression_at) != 0) {
      throw vx::file_error("it is compressed, or not of BMP's version 3; save it as PNG");
    }
    const auto io = itk::BMPImageIO::New();
    io->SetExpandRGBPalette(false);
    read_header(*io, file.path(), info);
    start_ = number_at(header, pixels_at);
    pixel_bytes_ = info.shape[VX_C];
    row_bytes_ = vx::round_up(info.shape[VX_X] * pixel_bytes_, 4);
    bottom_up_ = io->GetFileLowerLeft();
    // The fourth byte of a pixel has no meaning in this version.
    info.shape[VX_C] = std::min<int64_t>(pixel_bytes_, 3);
    const int64_t held = std::max<int64_t>(file_->size() - start_, 0);
    if (const long double promised = 1.0L * row_bytes_ * info.shape[VX_Y]; promised > held) {
      throw storage::cut_short(held, promised);
    }
  }

  void read(const vx_region& all, void* pixels) const {
    std::string rows(row_bytes_ * all.extent[VX_Y], '\0');
    file_->read(start_, rows.data(), std::ssize(rows));
    // Blue comes first.
    const int64_t corner = (bottom_up_ ? std::ssize(rows) - row_bytes_ : 0) + all.extent[VX_C] - 1;
    storage::copy_box(all, &rows[corner],
                      {pixel_bytes_, bottom_up_ ? -row_bytes_ : row_bytes_, 0, -1, 0},
                      static_cast<char*>(pixels), storage::strides_of(all), 1);
  }

 private:
  std::shared_ptr<const storage::File> file_;
  int64_t start_ = 0;
  int64_t pixel_bytes_ = 1;
  int64_t row_bytes_ = 0;
  bool bottom_up_ = false;
};

struct Bmp {
  static void check(const vx_image_info& info, const vx_sink* warnings) {
    // The size of the file has 32 bits.
    constexpr int64_t longest = 32'000;
    check_limits({"BMP", {VX_UINT8}, {1, 3}, false, false, longest}, info, warnings);
  }

  static itk::ImageIOBase::Pointer writer_for(const vx_image_info& info) {
    const auto io = itk::BMPImageIO::New();
    set_axes(*io, info, 2, 1);
    io->SetSpacing(VX_X, 1);
    io->SetSpacing(VX_Y, 1);
    return io.GetPointer();
  }
};

}  // namespace

vx_format bmp_format() {
  static constexpr auto extensions = std::to_array<const char*>({".bmp", nullptr});
  vx_format format = vx::format("bmp", "Windows bitmaps, without geometry.", extensions.data());
  vx::set_reader<Reader>(format);
  vx::set_writer<Writer<Bmp>>(format);
  return format;
}

}  // namespace itk_more
