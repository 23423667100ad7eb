// Windows bitmaps without compression. ITK 5.2 mixes up the colours of 32-bit pixels and refuses
// the later headers, so it only writes them.
#include "formats.hpp"
#include "itk_writer.hpp"
#include "limits.hpp"
#include "opening.hpp"
#include "storage/byte_order.hpp"
#include "storage/promises.hpp"

// This comes after itk_writer.hpp.
#include <itkBMPImageIO.h>

namespace itk_more {
namespace {

constexpr int64_t shortest_header = 54;

/// BITMAPFILEHEADER, and BITMAPINFOHEADER or one of the structures that extend it.
struct Header {
  explicit Header(std::string_view bytes) {
    const auto word = [&](size_t place) {
      return storage::number_at<uint32_t>(bytes, place, std::endian::little);
    };
    start = word(10);
    info_bytes = word(14);
    width = static_cast<int32_t>(word(18));
    height = static_cast<int32_t>(word(22));
    bits = storage::number_at<uint16_t>(bytes, 28, std::endian::little);
    compression = word(30);
    constexpr uint32_t info_with_alpha = 56;
    masks = {word(54), word(58), word(62), info_bytes >= info_with_alpha ? word(66) : 0};
  }

  static constexpr int64_t bytes_used = 70;

  int64_t start;
  uint32_t info_bytes;
  int64_t width;
  /// Negative if the top row comes first.
  int64_t height;
  int64_t bits;
  uint32_t compression;
  /// Red, green, blue and alpha.
  std::array<uint32_t, 4> masks;
};

/// For each channel, its byte within a pixel.
std::vector<int64_t> channel_places(const Header& header) {
  constexpr uint32_t plain = 0;
  constexpr uint32_t bit_fields = 3;
  if (header.compression != plain && header.compression != bit_fields) {
    throw vx::file_error("it is compressed; save it without compression, or as PNG");
  }
  if (header.compression == plain && (header.bits == 1 || header.bits == 4 || header.bits == 8)) {
    return {0};
  }
  if (header.compression == plain && (header.bits == 24 || header.bits == 32)) {
    return {2, 1, 0};
  }
  constexpr std::array<uint32_t, 4> whole_bytes = {0xff, 0xff00, 0xff0000, 0xff000000};
  std::vector<int64_t> places;
  for (const uint32_t mask : std::span(header.masks).first(header.masks[3] == 0 ? 3 : 4)) {
    places.push_back(std::ranges::find(whole_bytes, mask) - whole_bytes.begin());
    if (header.bits != 32 || places.back() == std::ssize(whole_bytes)) {
      throw vx::file_error(vx::text("its pixels of ", header.bits,
                                    " bits do not have a byte for each colour; save it as PNG"));
    }
  }
  return places;
}

class Reader {
 public:
  Reader(const vx_host*, const vx::File& file, vx_image_info& info, const vx_sink*)
      : file_(open_with_header(file, shortest_header)), header_(file_->head(Header::bytes_used)) {
    if (file_->head(2) != "BM") {
      throw vx::file_error("it does not start as a BMP file does");
    }
    if (std::ranges::count(std::array<uint32_t, 5>{40, 52, 56, 108, 124}, header_.info_bytes) ==
        0) {
      throw vx::file_error("its header is damaged, or is of OS/2's kind; save it as PNG");
    }
    if (header_.start < shortest_header) {
      throw vx::file_error("its header is damaged: its pixels start within it");
    }
    places_ = channel_places(header_);
    info.type = VX_UINT8;
    vx::set_axis(info, VX_X, header_.width);
    vx::set_axis(info, VX_Y, std::abs(header_.height));
    if (places_.size() > 1) {
      vx::set_axis(info, VX_C, std::ssize(places_));
      info.flags = VX_IMAGE_COLOR;
    }
    require_lengths(info);
    const int64_t held = std::max<int64_t>(file_->size() - header_.start, 0);
    if (const long double promised = 1.0L * row_bytes() * info.shape[VX_Y]; promised > held) {
      throw storage::cut_short(held, promised);
    }
  }

  void read(const vx_region& all, void* pixels) const {
    const int64_t height = all.extent[VX_Y];
    std::string rows(row_bytes() * height, '\0');
    file_->read(header_.start, rows.data(), std::ssize(rows));
    char* to = static_cast<char*>(pixels);
    for (const int64_t place : places_) {
      for (int64_t y = 0; y < height; ++y) {
        copy_row(&rows[(header_.height > 0 ? height - 1 - y : y) * row_bytes() + place], to);
        to += header_.width;
      }
    }
  }

 private:
  [[nodiscard]] int64_t row_bytes() const {
    return 4 * vx::divide_up(header_.width * header_.bits, 32);
  }

  /// Of the pixels that share a byte, the leftmost has the highest bits.
  void copy_row(const char* from, char* to) const {
    const int64_t bits = header_.bits;
    if (bits >= 8) {
      storage::copy_strided(from, bits / 8, to, 1, header_.width, 1);
      return;
    }
    for (int64_t x = 0; x < header_.width; ++x) {
      const auto byte = static_cast<uint8_t>(from[x * bits / 8]);
      to[x] = static_cast<char>(byte >> (8 - bits - x * bits % 8) & ((1 << bits) - 1));
    }
  }

  std::shared_ptr<const storage::File> file_;
  Header header_;
  std::vector<int64_t> places_;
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
  vx::set_writer<ItkWriter<Bmp>>(format);
  return format;
}

}  // namespace itk_more
