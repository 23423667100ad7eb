// Structured points in VTK's legacy format. The first array of point data is the image.
#include <bit>
#include <sstream>

#include "formats.hpp"
#include "storage/numbers.hpp"
#include "storage/space.hpp"
#include "storage/text_source.hpp"
#include "volume.hpp"

// This comes after volume.hpp.
#include <itkVTKImageIO.h>

namespace itk_more {
namespace {

constexpr std::string_view magic = "# vtk DataFile";

/// ITK skips lines that it does not know, and leaves numbers that it cannot read undefined.
storage::Space space_in(const std::string& header) {
  storage::Space space;
  std::istringstream lines(header);
  std::string line;
  std::getline(std::getline(lines, line), line);
  bool at_points = false;
  while (!at_points && std::getline(lines, line)) {
    std::istringstream words(line);
    std::string key;
    words >> key;
    const auto is = [&](const char* name) { return strcasecmp(key.c_str(), name) == 0; };
    if (is("DIMENSIONS") || is("SPACING") || is("ASPECT_RATIO") || is("ORIGIN")) {
      for (int axis = 0; axis < 3; ++axis) {
        std::string word;
        words >> word;
        const std::optional<double> number = storage::number_in<double>(word);
        if (!number) {
          throw vx::file_error("its header is damaged: " + key + " needs three numbers");
        }
        if (!is("DIMENSIONS")) {
          (is("ORIGIN") ? space.origin[axis] : space.steps[axis][axis]) = *number;
        }
      }
    } else if (is("CELL_DATA") || is("DIRECTION")) {
      throw vx::file_error("it has " + key + ", which cannot be read; save it as .mha or .nrrd");
    }
    at_points = is("POINT_DATA");
  }
  if (!at_points) {
    throw vx::file_error("it is cut short, or has no POINT_DATA");
  }
  return space;
}

class Reader {
 public:
  Reader(const vx_host* host, const vx::File& file, vx_image_info& info, const vx_sink* warnings) {
    constexpr int64_t longest_header = 1 << 16;
    storage::StoredPixels stored{open_with_header(file, 1)};
    const std::string header = stored.file->head(longest_header);
    if (!header.starts_with(magic)) {
      throw vx::file_error("it does not start as a legacy VTK file does");
    }
    const storage::Space space = space_in(header);
    const auto io = itk::VTKImageIO::New();
    read_header(*io, file.path(), info);
    // ITK drops the place of a single slice.
    vx::set_axis(info, VX_Z, info.shape[VX_Z]);
    info.unit = VX_UNIT_MM;
    storage::place(info, space, warnings);
    drop_plain_z(info);
    stored.start = io->GetHeaderSize();
    stored.swapped = std::endian::native == std::endian::little;
    if (io->GetFileType() == itk::IOFileEnum::ASCII) {
      storage::TextSource text(stored.file, stored.start, info.type, storage::Notation::numbers);
      text.require_pixels(info);
      stored = {storage::unpacked_file(host, vx::byte_count(info),
                                       [&](char* data, int64_t bytes) { text.read(data, bytes); })};
    }
    pixels_.emplace(host, info, storage::interleaved_order, stored);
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
  vx_format format =
      vx::format("vtk", "VTK's legacy structured points, through ITK.", extensions.data());
  format.flags = VX_FORMAT_READS_REGIONS;
  vx::set_reader<Reader>(format);
  vx::set_writer<Writer<Vtk>>(format);
  return format;
}

}  // namespace itk_more
