// Structured points in VTK's legacy format. The first array of point data is the image.
#include <bit>

#include "formats.hpp"
#include "itk_writer.hpp"
#include "limits.hpp"
#include "opening.hpp"
#include "storage/pixel_reader.hpp"
#include "storage/text_source.hpp"
#include "vtk_header.hpp"

// This comes after itk_writer.hpp.
#include <itkVTKImageIO.h>

namespace itk_more {
namespace {

/// Colours are bytes, which text gives as shares of 255.
void read_colors(storage::TextSource& text, char* data, int64_t count) {
  std::vector<float> shares(count);
  text.read(reinterpret_cast<char*>(shares.data()), count * vx::type_bytes(VX_FLOAT32));
  std::ranges::transform(shares, data, [](float share) {
    return static_cast<char>(vx::cast<uint8_t>(255.0 * share));
  });
}

class Reader {
 public:
  Reader(const vx_host* host, const vx::File& file, vx_image_info& info, const vx_sink* warnings) {
    constexpr int64_t longest_header = 1 << 16;
    storage::StoredPixels stored{open_with_header(file, 1)};
    const VtkHeader header = parse_vtk_header(stored.file->head(longest_header), info);
    require_lengths(info);
    info.unit = VX_UNIT_MM;
    storage::place(info, header.space, warnings);
    storage::drop_plain_z(info);
    stored.start = header.start;
    stored.swapped = std::endian::native == std::endian::little;
    if (header.is_text) {
      vx_image_info written = info;
      written.type = header.has_colors ? vx_type{VX_FLOAT32} : info.type;
      storage::TextSource text(stored.file, stored.start, written.type, storage::Notation::numbers);
      text.require_pixels(written);
      stored = {storage::unpacked_file(host, vx::byte_count(info), [&](char* data, int64_t bytes) {
        if (header.has_colors) {
          read_colors(text, data, bytes);
        } else {
          text.read(data, bytes);
        }
      })};
    }
    pixels_.emplace(host, info, storage::interleaved_order, stored);
    if (header.points != vx::element_count(vx::whole(info)) / info.shape[VX_C]) {
      throw vx::file_error("its header is damaged: POINT_DATA does not agree with DIMENSIONS");
    }
  }

  void read(const vx_region& region, void* pixels) { pixels_->read(region, pixels); }

 private:
  std::optional<storage::PixelReader> pixels_;
};

struct Vtk {
  static void check(const vx_image_info& info, const vx_sink* warnings) {
    check_limits({"VTK",
                  {VX_UINT8, VX_INT8, VX_UINT16, VX_INT16, VX_UINT32, VX_INT32, VX_UINT64, VX_INT64,
                   VX_FLOAT32, VX_FLOAT64},
                  {1, 2, 3, 4},
                  true,
                  false,
                  INT32_MAX},
                 info, warnings);
  }

  static itk::ImageIOBase::Pointer writer_for(const vx_image_info& info) {
    const auto io = itk::VTKImageIO::New();
    set_axes(*io, info, 3, vx::millimetres(info.unit));
    io->SetFileTypeToBinary();
    if ((info.flags & VX_IMAGE_COLOR) != 0 && info.type == VX_UINT8 && info.shape[VX_C] >= 3) {
      io->SetPixelType(info.shape[VX_C] == 3 ? itk::IOPixelEnum::RGB : itk::IOPixelEnum::RGBA);
    }
    return io.GetPointer();
  }
};

}  // namespace

vx_format vtk_format() {
  static constexpr auto extensions = std::to_array<const char*>({".vtk", nullptr});
  vx_format format = vx::format("vtk", "VTK's legacy structured points.", extensions.data());
  format.flags = VX_FORMAT_READS_REGIONS;
  vx::set_reader<Reader>(format);
  vx::set_writer<ItkWriter<Vtk>>(format);
  return format;
}

}  // namespace itk_more
