#include "page.hpp"

#include "storage/promises.hpp"
#include "storage/ratios.hpp"

namespace tiff_format {
namespace {

PageShape page_shape(const Handle& handle) {
  const int format = handle.tag<uint16_t>(TIFFTAG_SAMPLEFORMAT);
  return {handle.tag<uint32_t>(TIFFTAG_IMAGEWIDTH), handle.tag<uint32_t>(TIFFTAG_IMAGELENGTH),
          handle.tag<uint16_t>(TIFFTAG_SAMPLESPERPIXEL),
          handle.tag<uint16_t>(TIFFTAG_BITSPERSAMPLE),
          format == SAMPLEFORMAT_VOID ? SAMPLEFORMAT_UINT : format};
}

/// 0 for a scheme that has no bound, such as fax or LERC.
int64_t best_ratio(uint16_t compression) {
  switch (compression) {
    case COMPRESSION_NONE: return 1;
    case COMPRESSION_PACKBITS: return storage::best_packbits_ratio;
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE: return storage::best_deflate_ratio;
    case COMPRESSION_LZW: return storage::best_lzw_ratio;
    case COMPRESSION_JPEG: return storage::best_jpeg_ratio;
    case COMPRESSION_LZMA:
    case COMPRESSION_ZSTD: return storage::best_zstd_ratio;
    default: return 0;
  }
}

uint32_t block_count(const Handle& handle, const Page& page) {
  return page.tiled ? TIFFNumberOfTiles(handle.get()) : TIFFNumberOfStrips(handle.get());
}

/// A tile at the edge is whole, and the last strip is not.
long double decoded_bytes(const Page& page, uint32_t block) {
  const int64_t top =
      block % vx::divide_up(page.shape.height, page.block_height) * page.block_height;
  const int64_t rows =
      page.tiled ? page.block_height : std::min(page.block_height, page.shape.height - top);
  return 0.125L * page.block_width * rows * page.block_samples() * page.shape.bits;
}

std::string fault_in(const Handle& handle, const Page& page) {
  TIFF* const tiff = handle.get();
  const auto compression = handle.tag<uint16_t>(TIFFTAG_COMPRESSION);
  if (TIFFIsCODECConfigured(compression) == 0) {
    return vx::text("libtiff cannot decode its compression (scheme ", compression,
                    "); save it with LZW, Deflate or none");
  }
  if (handle.tag<uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR &&
      !is_jpeg_in_luma_and_chroma(handle)) {
    return "it holds YCbCr without current JPEG compression; save it as RGB";
  }
  if (handle.tag<uint32_t>(TIFFTAG_IMAGEDEPTH) > 1) {
    return "its pages are volumes; save it with a page for each slice";
  }
  const auto size = static_cast<uint64_t>(handle.file_size());
  const auto cut_short = [&] {
    return vx::text("it is cut short: its pixels run past its ", size, " bytes");
  };
  const auto& [width, height, samples, bits, format] = page.shape;
  if (compression == COMPRESSION_NONE && 0.125L * width * height * samples * bits > size) {
    return cut_short();
  }
  const int64_t ratio = best_ratio(compression);
  if (ratio == 0 && decoded_bytes(page, 0) > 1 << 28) {
    return vx::text(
        "its strips or tiles are over 256 MiB, which is the limit for its compression "
        "(scheme ",
        compression, "); save it with LZW, Deflate or none");
  }
  const uint32_t blocks = block_count(handle, page);
  if (blocks == 0) {
    return "it is damaged: a page has too many strips or tiles to count";
  }
  for (uint32_t block = 0; block < blocks; ++block) {
    const uint64_t start = TIFFGetStrileOffset(tiff, block);
    const uint64_t bytes = TIFFGetStrileByteCount(tiff, block);
    if (start == 0 || bytes == 0) {
      return "it is damaged or unfinished: some of its pixels were never written";
    }
    if (start > size || bytes > size - start) {
      return cut_short();
    }
    // Some writers state wrong lengths for uncompressed strips, which libtiff reads all the same.
    const uint64_t held = compression == COMPRESSION_NONE ? size - start : bytes;
    if (ratio > 0 && decoded_bytes(page, block) > 1.0L * ratio * held) {
      return storage::cut_short(static_cast<int64_t>(held), decoded_bytes(page, block)).what();
    }
  }
  return "";
}

int64_t raw_start_of(const Handle& handle, const Page& page) {
  TIFF* const tiff = handle.get();
  if (handle.tag<uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_NONE || page.tiled ||
      handle.tag<uint16_t>(TIFFTAG_FILLORDER) != FILLORDER_MSB2LSB || page.shape.bits % 8 != 0) {
    return 0;
  }
  const uint64_t first = TIFFGetStrileOffset(tiff, 0);
  const int64_t row_bytes = page.shape.width * page.block_samples() * page.shape.bits / 8;
  const int64_t strips = vx::divide_up(page.shape.height, page.block_height);
  uint64_t next = first;
  for (uint32_t strip = 0; strip < TIFFNumberOfStrips(tiff); ++strip) {
    const int64_t top = strip % strips * page.block_height;
    const uint64_t bytes = std::min(page.block_height, page.shape.height - top) * row_bytes;
    if (TIFFGetStrileOffset(tiff, strip) != next || TIFFGetStrileByteCount(tiff, strip) < bytes) {
      return 0;
    }
    next += bytes;
  }
  return static_cast<int64_t>(first);
}

std::string description_of(const Handle& handle) {
  const auto* const text = handle.tag<const char*>(TIFFTAG_IMAGEDESCRIPTION);
  return text != nullptr ? text : "";
}

std::string lsm_record(const Handle& handle) {
  constexpr uint32_t tag = 34412;
  uint32_t count = 0;
  const char* bytes = nullptr;
  return TIFFGetField(handle.get(), tag, &count, &bytes) != 0 ? std::string(bytes, count) : "";
}

}  // namespace

bool is_jpeg_in_luma_and_chroma(const Handle& handle) {
  return handle.tag<uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR &&
         handle.tag<uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG &&
         handle.tag<uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG;
}

Page current_page(const Handle& handle, const SharedPath& file) {
  TIFF* const tiff = handle.get();
  Page page{file, TIFFCurrentDirOffset(tiff), page_shape(handle)};
  page.color = (page.shape.samples == 3 || page.shape.samples == 4) &&
               (handle.tag<uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_RGB ||
                is_jpeg_in_luma_and_chroma(handle));
  page.extra =
      (handle.tag<uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
  page.orientation = handle.tag<uint16_t>(TIFFTAG_ORIENTATION);
  page.planar = handle.tag<uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  page.tiled = TIFFIsTiled(tiff) != 0;
  page.block_width = page.tiled ? handle.tag<uint32_t>(TIFFTAG_TILEWIDTH) : page.shape.width;
  page.block_height =
      page.tiled ? handle.tag<uint32_t>(TIFFTAG_TILELENGTH)
                 : std::min<int64_t>(handle.tag<uint32_t>(TIFFTAG_ROWSPERSTRIP), page.shape.height);
  page.fault = std::min(page.block_width, page.block_height) < 1
                   ? "it is damaged: a page has no pixels"
                   : fault_in(handle, page);
  page.raw_start = page.fault.empty() ? raw_start_of(handle, page) : 0;
  uint16_t count = 0;
  const uint64_t* offsets = nullptr;
  if (TIFFGetField(tiff, TIFFTAG_SUBIFD, &count, &offsets) != 0) {
    page.levels.assign(offsets, offsets + count);
  }
  return page;
}

Listing list_pages(const std::filesystem::path& path) {
  const auto file = std::make_shared<const std::filesystem::path>(path);
  Handle handle(path, reading_mode);
  Listing listing{description_of(handle),
                  {handle.tag<float>(TIFFTAG_XRESOLUTION), handle.tag<float>(TIFFTAG_YRESOLUTION)},
                  lsm_record(handle),
                  handle.file_size()};
  // Each page has bytes of its own for what is kept of it here, though some may share a text.
  constexpr int64_t shared_texts = 16;
  int64_t unclaimed = handle.file_size();
  while (true) {
    Page& page = listing.pages.emplace_back(current_page(handle, file));
    if (std::string text = description_of(handle);
        text.starts_with('{') && text.find("\"shape\"") != std::string::npos) {
      page.array = std::move(text);
    }
    unclaimed -= std::ssize(page.array) / shared_texts + std::ssize(page.levels) +
                 (page.fault.empty() ? block_count(handle, page) : 0);
    if (unclaimed < 0) {
      throw vx::file_error("it is damaged: its pages describe more than a file of its size holds");
    }
    if (TIFFLastDirectory(handle.get()) != 0) {
      return listing;
    }
    handle.call(TIFFReadDirectory);
  }
}

vx_type pixel_type(const PageShape& shape) {
  if (shape.sample_format == SAMPLEFORMAT_UINT && shape.bits > 0 && shape.bits < 16) {
    return shape.bits <= 8 ? VX_UINT8 : VX_UINT16;
  }
  constexpr std::array kinds = {"unknown", "uint",        "int",    "float",
                                "void",    "complex int", "complex"};
  const std::string name = vx::text(
      kinds[shape.sample_format < std::ssize(kinds) ? shape.sample_format : 0], shape.bits);
  if (vx::type_named(name) == VX_NO_TYPE) {
    throw vx::file_error("its pixels are " + name +
                         "; save integers of 8, 16, 32 or 64 bits, float32 or float64");
  }
  return vx::type_named(name);
}

}  // namespace tiff_format
