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

class Reader {
 public:
  Reader(const vx_host* host, const vx::File& file, vx_image_info& info, const vx_sink*)
      : host_(host) {
    constexpr size_t pixels_at = 10;
    constexpr size_t version_at = 14;
    constexpr size_t compression_at = 30;
    constexpr uint32_t version_3 = 40;
    const auto opened = open_with_header(file, header_bytes);
    const std::string header = opened->head(header_bytes);
    if (!header.starts_with("BM")) {
      throw vx::file_error("it does not start as a BMP file does");
    }
    // ITK follows run lengths past the end of the image.
    if (number_at(header, version_at) != version_3 || number_at(header, compression_at) != 0) {
      throw vx::file_error("it is compressed, or not of BMP's version 3; save it as PNG");
    }
    io_->SetExpandRGBPalette(false);
    read_header(*io_, file.path(), info);
    info_ = info;
    const int64_t held = std::max<int64_t>(opened->size() - number_at(header, pixels_at), 0);
    const long double promised =
        1.0L * vx::round_up(info.shape[VX_X] * info.shape[VX_C], 4) * info.shape[VX_Y];
    if (promised > held) {
      throw storage::cut_short(held, promised);
    }
  }

  void read(const vx_region&, void* pixels) const {
    storage::Layout(host_, info_, storage::interleaved_order).load(pixels, [&](char* stored) {
      const QuietItk quiet;
      itk_formats::call_itk([&] { io_->Read(stored); });
    });
  }

 private:
  const vx_host* host_;
  itk::BMPImageIO::Pointer io_ = itk::BMPImageIO::New();
  vx_image_info info_{};
};

struct Bmp {
  static void check(const vx_image_info& info, const vx_sink* warnings) {
    // The size of the file has 32 bits.
    constexpr int64_t longest = 32'000;
    check_limits({"BMP", {VX_UINT8}, {1, 3, 4}, false, false, longest}, info, warnings);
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
