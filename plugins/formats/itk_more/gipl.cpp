// Guy's Image Processing Lab format: a header of 256 bytes and big-endian pixels.
#include "formats.hpp"
#include "itk_writer.hpp"
#include "limits.hpp"
#include "opening.hpp"
#include "storage/byte_order.hpp"
#include "storage/paths.hpp"
#include "storage/pixel_reader.hpp"
#include "storage/space.hpp"

// This comes after itk_writer.hpp.
#include <itkGiplImageIO.h>

namespace itk_more {
namespace {

constexpr int64_t header_bytes = 256;

template <class T>
T field(std::string_view header, size_t start, size_t index = 0) {
  return storage::number_at<T>(header, start + index * sizeof(T), std::endian::big);
}

vx_type type_of(std::string_view header) {
  constexpr size_t type_at = 8;
  switch (const auto code = field<uint16_t>(header, type_at)) {
    case 7: return VX_INT8;
    case 1:  // A mask, which ITK reads as a byte for each pixel too.
    case 8: return VX_UINT8;
    case 15: return VX_INT16;
    case 16: return VX_UINT16;
    case 31: return VX_UINT32;
    case 32: return VX_INT32;
    case 64: return VX_FLOAT32;
    case 65: return VX_FLOAT64;
    default:
      throw vx::file_error(vx::text("its pixels of type ", code,
                                    " are not plain numbers; save integers, float32 or float64"));
  }
}

/// A length of 0 stands for an absent z or t.
void read_grid(std::string_view header, vx_image_info& info, const vx_sink* warnings) {
  constexpr size_t spacing_at = 10;
  constexpr size_t origin_at = 204;
  storage::Space space;
  for (const int axis : {VX_X, VX_Y, VX_Z}) {
    const auto length = field<uint16_t>(header, 0, axis);
    if (length == 0 && axis == VX_Z) {
      break;
    }
    vx::set_axis(info, axis, length);
    const double spacing = field<float>(header, spacing_at, axis);
    space.steps[axis][axis] = spacing == 0 && length == 1 ? 1 : spacing;
    space.origin[axis] = field<double>(header, origin_at, axis);
  }
  require_lengths(info);
  info.unit = VX_UNIT_MM;
  storage::place(info, space, warnings);
  storage::drop_plain_z(info);
  if (const auto frames = field<uint16_t>(header, 0, 3); frames > 1) {
    vx::set_axis(info, VX_T, frames);
    const auto step = field<float>(header, spacing_at, 3);
    info.time_step = std::isnormal(step) ? std::abs(step) : 0;
  }
}

class Reader {
 public:
  Reader(const vx_host* host, const vx::File& file, vx_image_info& info, const vx_sink* warnings) {
    storage::StoredPixels stored{open_with_header(file, 1)};
    if (storage::has_extension(file.path(), ".gz")) {
      stored.compression = storage::Compression::deflate;
    }
    std::string header(header_bytes, '\0');
    storage::Source(stored.file, 0, stored.compression).read(header.data(), header_bytes);
    if (!header.ends_with("\xef\xff\xe9\xb0") && !header.ends_with("\x2a\xe3\x89\xb8")) {
      throw vx::file_error("it lacks GIPL's signature");
    }
    info.type = type_of(header);
    read_grid(header, info, warnings);
    stored.skipped = header_bytes;
    stored.swapped = std::endian::native == std::endian::little;
    pixels_.emplace(host, info, storage::image_order, stored);
  }

  void read(const vx_region& region, void* pixels) { pixels_->read(region, pixels); }

 private:
  std::optional<storage::PixelReader> pixels_;
};

struct Gipl {
  static void check(const vx_image_info& info, const vx_sink* warnings) {
    // ITK cannot write GIPL's 32-bit integers, and counts pixels in 32 bits.
    check_limits({"GIPL",
                  {VX_UINT8, VX_INT8, VX_UINT16, VX_INT16, VX_FLOAT32, VX_FLOAT64},
                  {1},
                  true,
                  true,
                  UINT16_MAX},
                 info, warnings);
    if (vx::element_count(vx::whole(info)) > UINT32_MAX) {
      throw vx::file_error("GIPL cannot hold this many pixels; write .nrrd");
    }
  }

  static itk::ImageIOBase::Pointer writer_for(const vx_image_info& info) {
    const auto io = itk::GiplImageIO::New();
    set_axes(*io, info, 4, vx::millimetres(info.unit));
    io->SetSpacing(3, info.time_step > 0 ? info.time_step : 1);
    return io.GetPointer();
  }
};

}  // namespace

vx_format gipl_format() {
  static constexpr auto extensions = std::to_array<const char*>({".gipl", nullptr});
  vx_format format = vx::format("gipl", "GIPL volumes.", extensions.data());
  format.flags = VX_FORMAT_READS_REGIONS;
  vx::set_reader<Reader>(format);
  vx::set_writer<ItkWriter<Gipl>>(format);
  return format;
}

vx_format compressed_gipl_format() {
  static constexpr auto extensions = std::to_array<const char*>({".gipl.gz", nullptr});
  vx_format format = vx::format("gipl_gz", "Compressed GIPL volumes.", extensions.data());
  format.flags = VX_FORMAT_READS_REGIONS;
  vx::set_reader<Reader>(format);
  return format;
}

}  // namespace itk_more
