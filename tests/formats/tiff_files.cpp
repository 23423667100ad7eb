#include "tiff_files.hpp"

#include <cstring>

namespace formats {
namespace {

/// A strip or tile, with `samples` from `first` on.
std::vector<uint8_t> block_at(const Recipe& recipe, uint32_t left, uint32_t top, int first,
                              int page) {
  const uint32_t columns = recipe.tiled ? block : width;
  const uint32_t rows = recipe.tiled ? block : std::min(block, height - top);
  const int samples = recipe.planar ? 1 : recipe.samples;
  const size_t row_bytes = (columns * samples * recipe.bits + 7) / 8;
  std::vector<uint8_t> bytes(rows * row_bytes);
  for (uint32_t y = 0; y < rows; ++y) {
    for (uint32_t index = 0; index < columns * samples; ++index) {
      const auto value = static_cast<uint16_t>(
          value_at(recipe, left + index / samples, top + y, first + index % samples, page));
      if (recipe.bits == 16) {
        std::memcpy(&bytes[y * row_bytes + 2 * index], &value, 2);
        continue;
      }
      for (int bit = 0; bit < recipe.bits; ++bit) {
        const size_t place = index * recipe.bits + bit;
        bytes[y * row_bytes + place / 8] |= (value >> (recipe.bits - 1 - bit) & 1)
                                            << (7 - place % 8);
      }
    }
  }
  return bytes;
}

void write_page(TIFF* file, const Recipe& recipe, int page) {
  TIFFSetField(file, TIFFTAG_IMAGEWIDTH, width);
  TIFFSetField(file, TIFFTAG_IMAGELENGTH, height);
  TIFFSetField(file, TIFFTAG_BITSPERSAMPLE, recipe.bits);
  TIFFSetField(file, TIFFTAG_SAMPLESPERPIXEL, recipe.samples);
  TIFFSetField(file, TIFFTAG_COMPRESSION, recipe.compression);
  TIFFSetField(file, TIFFTAG_PHOTOMETRIC, recipe.photometric);
  TIFFSetField(file, TIFFTAG_PLANARCONFIG,
               recipe.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
  TIFFSetField(file, TIFFTAG_XRESOLUTION, recipe.resolution);
  TIFFSetField(file, TIFFTAG_YRESOLUTION, recipe.resolution);
  TIFFSetField(file, recipe.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, block);
  if (recipe.tiled) {
    TIFFSetField(file, TIFFTAG_TILEWIDTH, block);
  }
  if (recipe.photometric == PHOTOMETRIC_MINISBLACK && recipe.samples > 1) {
    const std::vector<uint16_t> others(recipe.samples - 1, EXTRASAMPLE_UNSPECIFIED);
    TIFFSetField(file, TIFFTAG_EXTRASAMPLES, recipe.samples - 1, others.data());
  }
  if (recipe.photometric == PHOTOMETRIC_PALETTE) {
    const std::vector<uint16_t> colours(size_t{1} << recipe.bits, 40000);
    TIFFSetField(file, TIFFTAG_COLORMAP, colours.data(), colours.data(), colours.data());
  }
  if (recipe.pyramid) {
    const uint64_t place = 0;
    TIFFSetField(file, TIFFTAG_SUBIFD, 1, &place);
  }
  uint32_t index = 0;
  for (int sample = 0; sample < (recipe.planar ? recipe.samples : 1); ++sample) {
    for (uint32_t y = 0; y < height; y += block) {
      for (uint32_t x = 0; x < width; x += recipe.tiled ? block : width) {
        std::vector<uint8_t> bytes = block_at(recipe, x, y, sample, page);
        (recipe.tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(file, index++, bytes.data(),
                                                                      std::ssize(bytes));
      }
    }
  }
  TIFFWriteDirectory(file);
}

/// All its pixels are the page's number.
void write_half(TIFF* file, int page) {
  constexpr uint32_t columns = (width + 1) / 2;
  constexpr uint32_t rows = (height + 1) / 2;
  std::vector<uint8_t> pixels(columns * rows, page);
  TIFFSetField(file, TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE);
  TIFFSetField(file, TIFFTAG_IMAGEWIDTH, columns);
  TIFFSetField(file, TIFFTAG_IMAGELENGTH, rows);
  TIFFSetField(file, TIFFTAG_BITSPERSAMPLE, 8);
  TIFFWriteEncodedStrip(file, 0, pixels.data(), std::ssize(pixels));
  TIFFWriteDirectory(file);
}

void set_lsm_record(TIFF* file, const std::string& record) {
  static std::string name = "CZ_LSMINFO";
  const TIFFFieldInfo field = {34412, TIFF_VARIABLE2, TIFF_VARIABLE2, TIFF_BYTE, FIELD_CUSTOM, 1,
                               1,     name.data()};
  TIFFMergeFieldInfo(file, &field, 1);
  TIFFSetField(file, field.field_tag, static_cast<uint32_t>(record.size()), record.data());
}

}  // namespace

uint32_t value_at(const Recipe& recipe, uint32_t x, uint32_t y, int sample, int page) {
  return (x * 5 + y * 311 + sample * 77 + page * 13) % (1U << recipe.bits);
}

std::string ome(const std::string& attributes, const std::string& contents) {
  return R"(<?xml version="1.0"?><OME><Image><Pixels SizeX="37" SizeY="21" )" + attributes + ">" +
         contents + "</Pixels></Image></OME>";
}

std::string Tiff::make(const Recipe& recipe, const std::string& name) const {
  const std::unique_ptr<TIFF, decltype(&TIFFClose)> file(
      TIFFOpen((folder / name).c_str(), recipe.mode), TIFFClose);
  if (!recipe.lsm_record.empty()) {
    set_lsm_record(file.get(), recipe.lsm_record);
  }
  for (int page = 0; page < recipe.pages; ++page) {
    if (page == 0 || recipe.repeated) {
      TIFFSetField(file.get(), TIFFTAG_IMAGEDESCRIPTION, recipe.description.c_str());
    }
    write_page(file.get(), recipe, recipe.first_page + page);
    if (recipe.pyramid) {
      write_half(file.get(), page);
    }
  }
  if (recipe.half_after) {
    write_half(file.get(), 9);
  }
  if (recipe.small_page >= 0) {
    uint8_t pixel = 0;
    TIFFSetField(file.get(), TIFFTAG_SUBFILETYPE, recipe.small_page);
    TIFFSetField(file.get(), TIFFTAG_IMAGEWIDTH, 1);
    TIFFSetField(file.get(), TIFFTAG_IMAGELENGTH, 1);
    TIFFWriteScanline(file.get(), &pixel, 0, 0);
  }
  return name;
}

void Tiff::expect_pages(const Image& image, const Recipe& recipe, const std::vector<int>& pages) {
  std::vector<double> expected;
  for (int sample = 0; sample < recipe.samples; ++sample) {
    for (const int page : pages) {
      for (uint32_t index = 0; index < width * height; ++index) {
        expected.push_back(value_at(recipe, index % width, index / width, sample, page));
      }
    }
  }
  EXPECT_TRUE(support::Volume(image).values == expected);
}

}  // namespace formats
