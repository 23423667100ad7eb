// TIFF files as other programs write them, built here with libtiff.
#include <cstring>

#include <tiffio.h>

#include "formats.hpp"

namespace formats {
namespace {

constexpr uint32_t width = 37;
constexpr uint32_t height = 21;
constexpr uint32_t block = 16;

struct Recipe {
  int pages = 1;
  int samples = 1;
  int bits = 8;
  int compression = COMPRESSION_NONE;
  int photometric = PHOTOMETRIC_MINISBLACK;
  bool tiled = false;
  bool planar = false;
  const char* mode = "w";
  std::string description{};
  double resolution = 72;
  /// The SubfileType of a smaller page that ends the file, or -1 for none.
  int small_page = -1;
};

uint32_t value_at(const Recipe& recipe, uint32_t x, uint32_t y, int sample, int page) {
  return (x * 5 + y * 311 + sample * 77 + page * 13) % (1U << recipe.bits);
}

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
  if (recipe.photometric == PHOTOMETRIC_PALETTE) {
    const std::vector<uint16_t> colours(size_t{1} << recipe.bits, 40000);
    TIFFSetField(file, TIFFTAG_COLORMAP, colours.data(), colours.data(), colours.data());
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

class Tiff : public FormatTest {
 protected:
  [[nodiscard]] std::string make(const Recipe& recipe) const {
    const std::unique_ptr<TIFF, decltype(&TIFFClose)> file(
        TIFFOpen((folder / "a.tif").c_str(), recipe.mode), TIFFClose);
    TIFFSetField(file.get(), TIFFTAG_IMAGEDESCRIPTION, recipe.description.c_str());
    for (int page = 0; page < recipe.pages; ++page) {
      write_page(file.get(), recipe, page);
    }
    if (recipe.small_page >= 0) {
      uint8_t pixel = 0;
      TIFFSetField(file.get(), TIFFTAG_SUBFILETYPE, recipe.small_page);
      TIFFSetField(file.get(), TIFFTAG_IMAGEWIDTH, 1);
      TIFFSetField(file.get(), TIFFTAG_IMAGELENGTH, 1);
      TIFFWriteScanline(file.get(), &pixel, 0, 0);
    }
    return "a.tif";
  }

  /// Checks that the image's planes are these pages, for each sample in turn.
  static void expect_pages(const Image& image, const Recipe& recipe,
                           const std::vector<int>& pages) {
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
};

std::string ome(const std::string& attributes, const std::string& contents = "") {
  return R"(<?xml version="1.0"?><OME><Image><Pixels SizeX="37" SizeY="21" )" + attributes + ">" +
         contents + "</Pixels></Image></OME>";
}

TEST_F(Tiff, ReadsEveryLayoutAndCompression) {
  for (const int compression : {COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE,
                                COMPRESSION_PACKBITS, COMPRESSION_ZSTD}) {
    for (const char* mode : {"wl", "wb", "w8"}) {
      for (int layout = 0; layout < 4; ++layout) {
        SCOPED_TRACE(testing::Message() << compression << ' ' << mode << ' ' << layout);
        const Recipe recipe = {2,           3,   16, compression, PHOTOMETRIC_RGB, layout % 2 == 1,
                               layout >= 2, mode};
        const Image image = read(make(recipe));
        EXPECT_EQ(image.info().axes, "czyx");
        EXPECT_TRUE(image.info().color);
        expect_pages(image, recipe, {0, 1});
      }
    }
  }
}

TEST_F(Tiff, ReadsRegionsWhenMemoryIsShort) {
  const Recipe recipe = {40, 3, 16, COMPRESSION_LZW, PHOTOMETRIC_RGB, true};
  const voxloom::Context small({.device = "cpu", .memory = 64 << 10});
  small.convert(folder / make(recipe), folder / "b.npy");
  EXPECT_TRUE(identical(read("b.npy"), read("a.tif")));
}

TEST_F(Tiff, WidensPackedBits) {
  for (const int bits : {1, 2, 4, 12}) {
    const Recipe recipe = {.bits = bits};
    const Image image = read(make(recipe));
    EXPECT_EQ(image.info().type, bits < 8 ? PixelType::uint8 : PixelType::uint16);
    expect_pages(image, recipe, {0});
  }
}

TEST_F(Tiff, APaletteGivesItsIndices) {
  const Recipe recipe = {.photometric = PHOTOMETRIC_PALETTE};
  expect_pages(read(make(recipe)), recipe, {0});
}

TEST_F(Tiff, APrintResolutionIsNoCalibration) {
  for (const char* description : {"", "ImageJ=1.53\n", "ImageJ=1.53\nunit=inch\n"}) {
    const Geometry geometry = read(make({.description = description})).info().geometry;
    EXPECT_EQ(geometry.unit, "");
    EXPECT_THAT(geometry.spacing, ElementsAre(1, 1, 1));
  }
}

TEST_F(Tiff, ReadsAnImageJHyperstack) {
  const Recipe recipe = {
      .pages = 12,
      .description =
          "ImageJ=1.53\nimages=12\nchannels=2\nslices=3\nframes=2\nunit=\\u00B5m\n"
          "zunit=nm\nspacing=400\nfinterval=2\ntunit=min\n",
      .resolution = 4};
  const Image image = read(make(recipe));
  EXPECT_THAT(image.info().shape, ElementsAre(2, 2, 3, height, width));
  EXPECT_THAT(image.info().geometry.spacing, ElementsAre(0.25, 0.25, DoubleNear(0.4, 1e-12)));
  EXPECT_EQ(image.info().geometry.unit, "um");
  EXPECT_EQ(image.info().geometry.time_step, 120);
  expect_pages(image, recipe, {0, 2, 4, 1, 3, 5, 6, 8, 10, 7, 9, 11});
}

TEST_F(Tiff, ReadsTheAxesThatTifffileNames) {
  const Recipe recipe = {.pages = 6, .description = R"({"shape": [2, 3, 21, 37], "axes": "CTYX"})"};
  const Image image = read(make(recipe));
  EXPECT_EQ(image.info().axes, "tcyx");
  expect_pages(image, recipe, {0, 3, 1, 4, 2, 5});
}

TEST_F(Tiff, ReadsOmeAxesAndCalibration) {
  const Recipe recipe = {
      .pages = 6,
      .description = ome(
          R"(DimensionOrder="XYTCZ" SizeZ="3" SizeC="1" SizeT="2" PhysicalSizeX="0.5" )"
          R"(PhysicalSizeY="0.25" PhysicalSizeZ="2" TimeIncrement="250" TimeIncrementUnit="ms")")};
  const Image image = read(make(recipe));
  EXPECT_EQ(image.info().axes, "tzyx");
  EXPECT_THAT(image.info().geometry.spacing, ElementsAre(0.5, 0.25, 2));
  EXPECT_EQ(image.info().geometry.unit, "um");
  EXPECT_EQ(image.info().geometry.time_step, 0.25);
  expect_pages(image, recipe, {0, 2, 4, 1, 3, 5});
}

TEST_F(Tiff, FollowsOmesListOfPlanes) {
  const Recipe recipe = {
      .pages = 2,
      .description = ome(R"(DimensionOrder="XYZCT" SizeZ="2")",
                         R"(<TiffData IFD="1"/><TiffData IFD="0" FirstZ="1"/>)")};
  expect_pages(read(make(recipe)), recipe, {1, 0});
}

TEST_F(Tiff, RefusesWhatItWouldReadWrongly) {
  const auto error_for = [&](const std::string& description, int pages) {
    return read_error(make({.pages = pages, .description = description}));
  };
  const std::string two = R"(DimensionOrder="XYZCT" SizeZ="2")";
  EXPECT_THAT(error_for("ImageJ=1\nimages=6\nslices=6\n", 4), HasSubstr("promises 6 pages"));
  EXPECT_THAT(error_for("ImageJ=1\nimages=6\n", 1), HasSubstr("one directory"));
  EXPECT_THAT(error_for("ImageJ=1\nslices=0\n", 1), HasSubstr("damaged"));
  EXPECT_THAT(error_for(ome(two), 1), HasSubstr("promises 2 pages"));
  EXPECT_THAT(error_for(ome(two, R"(<TiffData IFD="7"/>)"), 2), HasSubstr("does not have"));
  EXPECT_THAT(
      error_for(ome(two, "<TiffData><UUID>a</UUID></TiffData><TiffData><UUID>b</UUID></TiffData>"),
                1),
      HasSubstr("one of 2 files"));
}

TEST_F(Tiff, LeavesOutThumbnailsAndWarnsOfOtherPages) {
  EXPECT_THAT(read(make({.pages = 2, .small_page = FILETYPE_REDUCEDIMAGE})).info().shape,
              ElementsAre(2, height, width));
  EXPECT_THAT(warnings, IsEmpty());
  EXPECT_EQ(read(make({.small_page = 0})).info().axes, "yx");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("left out: 1 of 2")));
}

TEST_F(Tiff, DamagedCompressedPixelsAreAnError) {
  std::string bytes = bytes_of(make({.compression = COMPRESSION_ADOBE_DEFLATE}));
  bytes.replace(8, 20, 20, '\xff');
  EXPECT_THAT(read_error(put("b.tif", bytes)), HasSubstr("damaged"));
}

TEST_F(Tiff, WritesPlanesWithoutGapsAsImageJNeeds) {
  const Image image = sample({PixelType::uint8, {3, 5, 7}});
  write(image, "a.tif");
  EXPECT_TRUE(bytes_of("a.tif").ends_with(raw(values_of<uint8_t>(image))));
}

}  // namespace
}  // namespace formats
