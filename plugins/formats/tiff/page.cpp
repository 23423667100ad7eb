#include "page.hpp"

#include "storage/layout.hpp"

namespace tiff_format {
namespace {

bool is_jpeg_in_luma_and_chroma(const Handle& handle) {
  return handle.tag<uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR &&
         handle.tag<uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG &&
         handle.tag<uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG;
}

/// Widens values that are packed with the highest bit first.
template <class T>
void unpack(const char* packed, int bits, int64_t count, char* values) {
  uint32_t waiting = 0;
  int waiting_bits = 0;
  for (int64_t index = 0; index < count; ++index) {
    for (; waiting_bits < bits; waiting_bits += 8) {
      waiting = waiting << 8 | static_cast<uint8_t>(*packed++);
    }
    waiting_bits -= bits;
    const auto value = static_cast<T>(waiting >> waiting_bits & ((1U << bits) - 1));
    std::memcpy(values + index * sizeof(T), &value, sizeof(T));
  }
}

}  // namespace

PageShape page_shape(const Handle& handle) {
  const int format = handle.tag<uint16_t>(TIFFTAG_SAMPLEFORMAT);
  return {handle.tag<uint32_t>(TIFFTAG_IMAGEWIDTH), handle.tag<uint32_t>(TIFFTAG_IMAGELENGTH),
          handle.tag<uint16_t>(TIFFTAG_SAMPLESPERPIXEL),
          handle.tag<uint16_t>(TIFFTAG_BITSPERSAMPLE),
          format == SAMPLEFORMAT_VOID ? SAMPLEFORMAT_UINT : format};
}

bool page_is_color(const Handle& handle) {
  const int64_t samples = page_shape(handle).samples;
  return (samples == 3 || samples == 4) &&
         (handle.tag<uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_RGB ||
          is_jpeg_in_luma_and_chroma(handle));
}

int64_t rows_per_block(const Handle& handle) {
  if (TIFFIsTiled(handle.get()) != 0) {
    return handle.tag<uint32_t>(TIFFTAG_TILELENGTH);
  }
  return std::min(handle.tag<uint32_t>(TIFFTAG_ROWSPERSTRIP),
                  handle.tag<uint32_t>(TIFFTAG_IMAGELENGTH));
}

void check_page(const Handle& handle) {
  TIFF* const tiff = handle.get();
  const auto compression = handle.tag<uint16_t>(TIFFTAG_COMPRESSION);
  if (TIFFIsCODECConfigured(compression) == 0) {
    throw vx::file_error(vx::text("libtiff cannot decode its compression (scheme ", compression,
                                  "); save it with LZW, Deflate or none"));
  }
  if (handle.tag<uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR &&
      !is_jpeg_in_luma_and_chroma(handle)) {
    throw vx::file_error("it holds YCbCr without current JPEG compression; save it as RGB");
  }
  if (handle.tag<uint32_t>(TIFFTAG_IMAGEDEPTH) > 1) {
    throw vx::file_error("its pages are volumes; save it with a page for each slice");
  }
  const auto size = static_cast<uint64_t>(handle.file_size());
  const uint32_t blocks =
      TIFFIsTiled(tiff) != 0 ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
  for (uint32_t block = 0; block < blocks; ++block) {
    const uint64_t start = TIFFGetStrileOffset(tiff, block);
    const uint64_t bytes = TIFFGetStrileByteCount(tiff, block);
    if (start == 0 || bytes == 0) {
      throw vx::file_error("it is damaged or unfinished: some of its pixels were never written");
    }
    if (start > size || bytes > size - start) {
      throw vx::file_error(vx::text("it is cut short: its pixels run past its ", size, " bytes"));
    }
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

// With "m" the file is not mapped, since a mapped file that shrinks ends the process.
PageReader::PageReader(const std::filesystem::path& path) : handle_(path, "rm") {}

void PageReader::turn_to(uint64_t directory) {
  if (directory_ == directory) {
    return;
  }
  directory_ = 0;
  if (TIFFCurrentDirOffset(handle_.get()) != directory) {
    handle_.call(TIFFSetSubDirectory, directory);
  }
  if (is_jpeg_in_luma_and_chroma(handle_)) {
    handle_.set(TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  }
  shape_ = page_shape(handle_);
  const bool tiled = TIFFIsTiled(handle_.get()) != 0;
  const bool planar = handle_.tag<uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  Blocks blocks{};
  blocks.width = tiled ? handle_.tag<uint32_t>(TIFFTAG_TILEWIDTH) : shape_.width;
  blocks.height = rows_per_block(handle_);
  blocks.samples = planar ? 1 : shape_.samples;
  blocks.row_bytes = vx::divide_up(blocks.width * blocks.samples * shape_.bits, 8);
  blocks.bytes = handle_.call(tiled ? TIFFTileSize : TIFFStripSize);
  if (blocks.bytes != blocks_.bytes) {
    block_ = std::make_unique_for_overwrite<char[]>(blocks.bytes);
  }
  blocks_ = blocks;
  directory_ = directory;
}

void PageReader::decode(int64_t x, int64_t y, int64_t sample) {
  TIFF* const tiff = handle_.get();
  const int64_t bytes =
      TIFFIsTiled(tiff) != 0
          ? handle_.call(TIFFReadEncodedTile, TIFFComputeTile(tiff, x, y, 0, sample), block_.get(),
                         blocks_.bytes)
          : handle_.call(TIFFReadEncodedStrip, TIFFComputeStrip(tiff, y, sample), block_.get(),
                         blocks_.bytes);
  if (bytes < std::min(blocks_.height, shape_.height - y) * blocks_.row_bytes) {
    throw vx::file_error("it is damaged: a strip or tile holds too few pixels");
  }
}

const char* PageReader::row(int64_t index) {
  const char* const stored = block_.get() + index * blocks_.row_bytes;
  if (shape_.bits % 8 == 0) {
    return stored;
  }
  const int64_t count = blocks_.width * blocks_.samples;
  unpacked_.resize(count * sizeof(uint16_t));
  (shape_.bits < 8 ? unpack<uint8_t> : unpack<uint16_t>)(stored, shape_.bits, count,
                                                         unpacked_.data());
  return unpacked_.data();
}

void PageReader::copy_block(const PagePart& part, int64_t x, int64_t y, int64_t sample) {
  const auto& [start, extent] = part.region;
  const auto overlap = [&](int axis, int64_t first, int64_t length) {
    return std::pair(std::max(first, part.region.start[axis]),
                     std::min(first + length, part.region.start[axis] + part.region.extent[axis]));
  };
  const auto [left, right] = overlap(VX_X, x, blocks_.width);
  const auto [top, bottom] = overlap(VX_Y, y, blocks_.height);
  const auto [first_sample, last_sample] = overlap(VX_C, sample, blocks_.samples);
  const int64_t bytes = vx::divide_up(shape_.bits, 8);
  for (int64_t line = top; line < bottom; ++line) {
    const char* const from = row(line - y) + (left - x) * blocks_.samples * bytes;
    char* const to =
        part.pixels + ((line - start[VX_Y]) * extent[VX_X] + left - start[VX_X]) * bytes;
    for (int64_t c = first_sample; c < last_sample; ++c) {
      storage::copy_strided(from + (c - sample) * bytes, blocks_.samples,
                            to + (c - start[VX_C]) * part.bytes_between_samples, 1, right - left,
                            bytes);
    }
  }
}

void PageReader::read(const PagePart& part) {
  turn_to(part.directory);
  const auto first = [&](int axis, int64_t step) { return part.region.start[axis] / step * step; };
  const auto end = [&](int axis) { return part.region.start[axis] + part.region.extent[axis]; };
  for (int64_t c = first(VX_C, blocks_.samples); c < end(VX_C); c += blocks_.samples) {
    for (int64_t y = first(VX_Y, blocks_.height); y < end(VX_Y); y += blocks_.height) {
      for (int64_t x = first(VX_X, blocks_.width); x < end(VX_X); x += blocks_.width) {
        decode(x, y, c);
        copy_block(part, x, y, c);
      }
    }
  }
}

}  // namespace tiff_format
