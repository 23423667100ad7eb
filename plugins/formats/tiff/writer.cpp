#include "writer.hpp"

#include "imagej.hpp"
#include "ome.hpp"
#include "storage/geometry.hpp"
#include "storage/layout.hpp"

namespace tiff_format {
namespace {

constexpr int64_t bytes_per_strip = 1 << 20;

bool names_ome(const std::filesystem::path& path) {
  return strcasecmp(path.stem().extension().c_str(), ".ome") == 0;
}

int64_t row_bytes(const Stack& stack) {
  return stack.info.shape[VX_X] * stack.samples * vx::type_bytes(stack.info.type);
}

/// "8" is BigTIFF, and "c" stops libtiff from splitting strips as it reads directories back.
const char* mode_for(const std::filesystem::path& path, const Stack& stack, int64_t description) {
  constexpr int64_t room_per_directory = 1 << 10;
  constexpr int64_t room_for_strip_lists = 1 << 20;
  const int64_t bytes = vx::byte_count(stack.info) + description + room_for_strip_lists +
                        stack.plane_count() * room_per_directory;
  const std::filesystem::path extension = path.extension();
  const bool big = bytes > UINT32_MAX || strcasecmp(extension.c_str(), ".btf") == 0 ||
                   strcasecmp(extension.c_str(), ".tf8") == 0;
  return big ? "w8c" : "wc";
}

}  // namespace

void Writer::check(const char* path, const vx_image_info& info, const vx_sink* warnings) {
  if (std::max(info.shape[VX_X], info.shape[VX_Y]) > INT32_MAX) {
    throw vx::file_error("a TIFF page cannot be this large; write .npy or .nrrd");
  }
  // libtiff refuses to read further.
  constexpr int64_t most_pages = 1 << 20;
  if (info.shape[VX_Z] * info.shape[VX_C] * info.shape[VX_T] >= most_pages) {
    throw vx::file_error("a TIFF file cannot have this many pages; write .npy or .nrrd");
  }
  if (names_ome(path) && !vx::is_float(info.type) && vx::type_bytes(info.type) == 8) {
    throw vx::file_error(vx::text("OME-TIFF cannot hold ", vx::type_name(info.type),
                                  "; write a plain .tif, or give the step a type of 32 bits"));
  }
  storage::warn_of_lost_direction("TIFF", info, warnings);
}

Writer::Writer(const vx_host*, const char* path, const vx_image_info& info)
    : stack_{info, storage::is_picture(info) ? info.shape[VX_C] : 1},
      description_(names_ome(path) ? ome::description(stack_) : imagej::description(stack_)),
      handle_(path, mode_for(path, stack_, std::ssize(description_))),
      rows_per_strip_(
          stack_.plane_count() > 1
              ? info.shape[VX_Y]
              : std::min(vx::divide_up(bytes_per_strip, row_bytes(stack_)), info.shape[VX_Y])) {}

void Writer::describe_page() {
  const vx_image_info& info = stack_.info;
  handle_.set(TIFFTAG_IMAGEWIDTH, static_cast<uint32_t>(info.shape[VX_X]));
  handle_.set(TIFFTAG_IMAGELENGTH, static_cast<uint32_t>(info.shape[VX_Y]));
  handle_.set(TIFFTAG_ROWSPERSTRIP, static_cast<uint32_t>(rows_per_strip_));
  handle_.set(TIFFTAG_BITSPERSAMPLE, static_cast<int>(8 * vx::type_bytes(info.type)));
  handle_.set(TIFFTAG_SAMPLESPERPIXEL, static_cast<int>(stack_.samples));
  handle_.set(TIFFTAG_SAMPLEFORMAT, vx::is_float(info.type)    ? SAMPLEFORMAT_IEEEFP
                                    : vx::is_signed(info.type) ? SAMPLEFORMAT_INT
                                                               : SAMPLEFORMAT_UINT);
  handle_.set(TIFFTAG_PHOTOMETRIC, stack_.samples > 1 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
  handle_.set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  handle_.set(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
  if (stack_.samples == 4) {
    const uint16_t alpha = EXTRASAMPLE_UNASSALPHA;
    handle_.set(TIFFTAG_EXTRASAMPLES, 1, &alpha);
  }
  handle_.set(TIFFTAG_RESOLUTIONUNIT, RESUNIT_NONE);
  handle_.set(TIFFTAG_XRESOLUTION, 1 / info.spacing[VX_X]);
  handle_.set(TIFFTAG_YRESOLUTION, 1 / info.spacing[VX_Y]);
}

void Writer::write_page(const char* pixels) {
  const auto& shape = stack_.info.shape;
  const int64_t bytes = vx::type_bytes(stack_.info.type);
  const int64_t volume_bytes = shape[VX_X] * shape[VX_Y] * shape[VX_Z] * bytes;
  std::vector<char> interleaved(stack_.samples > 1 ? rows_per_strip_ * row_bytes(stack_) : 0);
  for (int64_t y = 0; y < shape[VX_Y]; y += rows_per_strip_) {
    const int64_t count = std::min(rows_per_strip_, shape[VX_Y] - y) * shape[VX_X];
    const char* const strip = pixels + y * shape[VX_X] * bytes;
    for (int64_t sample = 0; !interleaved.empty() && sample < stack_.samples; ++sample) {
      storage::copy_strided(strip + sample * volume_bytes, 1, &interleaved[sample * bytes],
                            stack_.samples, count, bytes);
    }
    handle_.call(TIFFWriteRawStrip, static_cast<uint32_t>(y / rows_per_strip_),
                 interleaved.empty() ? const_cast<char*>(strip) : interleaved.data(),
                 count * stack_.samples * bytes);
  }
}

// ImageJ reads a stack's first directory alone, and takes the planes to follow each other without
// gaps. So all directories come first, and each has one strip, whose place fits in the directory.
void Writer::write(const vx_region&, const void* pixels) {
  handle_.set(TIFFTAG_IMAGEDESCRIPTION, description_.c_str());
  for (int64_t page = 0; page < stack_.plane_count(); ++page) {
    describe_page();
    handle_.call(TIFFDeferStrileArrayWriting);
    handle_.call(TIFFWriteCheck, 0, "write");
    handle_.call(TIFFWriteDirectory);
  }
  handle_.call(TIFFSetDirectory, 0);
  const auto& shape = stack_.info.shape;
  const int64_t plane_bytes = shape[VX_X] * shape[VX_Y] * vx::type_bytes(stack_.info.type);
  for (int64_t t = 0; t < shape[VX_T]; ++t) {
    for (int64_t z = 0; z < shape[VX_Z]; ++z) {
      for (int64_t c = 0; c < stack_.planes_along(VX_C); ++c) {
        if (stack_.plane_index(z, c, t) > 0) {
          handle_.call(TIFFReadDirectory);
        }
        write_page(static_cast<const char*>(pixels) +
                   ((t * shape[VX_C] + c) * shape[VX_Z] + z) * plane_bytes);
        handle_.call(TIFFForceStrileArrayWriting);
      }
    }
  }
}

}  // namespace tiff_format
