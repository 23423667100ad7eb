// Guy's Image Processing Lab format: a header of 256 bytes and big-endian pixels.
#include <bit>

#include "formats.hpp"
#include "storage/space.hpp"
#include "volume.hpp"

// This comes after volume.hpp.
#include <itkGiplImageIO.h>

namespace itk_more {
namespace {

constexpr int64_t header_bytes = 256;

void read_geometry(const itk::ImageIOBase& io, vx_image_info& info, const vx_sink* warnings) {
  storage::Space space;
  for (int axis = 0; axis < vx::spatial_rank(info); ++axis) {
    const double spacing = io.GetSpacing(axis);
    space.steps[axis][axis] = spacing == 0 && info.shape[axis] == 1 ? 1 : spacing;
    space.origin[axis] = io.GetOrigin(axis);
  }
  info.unit = VX_UNIT_MM;
  storage::place(info, space, warnings);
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
    // ITK unpacks a file only if its name is in lower case.
    const auto io = itk::GiplImageIO::New();
    read_header_alone(*io, header, info);
    read_geometry(*io, info, warnings);
    drop_plain_z(info);
    if (vx::has_axis(info, VX_T) && std::isnormal(io->GetSpacing(3))) {
      info.time_step = std::abs(io->GetSpacing(3));
    }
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
  vx_format format = vx::format("gipl", "GIPL, through ITK.", extensions.data());
  format.flags = VX_FORMAT_READS_REGIONS;
  vx::set_reader<Reader>(format);
  vx::set_writer<Writer<Gipl>>(format);
  return format;
}

vx_format compressed_gipl_format() {
  static constexpr auto extensions = std::to_array<const char*>({".gipl.gz", nullptr});
  vx_format format = vx::format("gipl_gz", "Compressed GIPL, through ITK.", extensions.data());
  format.flags = VX_FORMAT_READS_REGIONS;
  vx::set_reader<Reader>(format);
  return format;
}

}  // namespace itk_more
