// The pages of one TIFF file, and their calibration.
#include <numeric>

#include "tiff_files.hpp"

namespace formats {
namespace {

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
  std::vector<int> pages(40);
  std::iota(pages.begin(), pages.end(), 0);
  const voxloom::Context small({.device = "cpu", .memory = 64 << 10});
  for (const Recipe& recipe :
       {Recipe{40, 3, 16, COMPRESSION_LZW, PHOTOMETRIC_RGB, true},
        Recipe{40, 2, 12, COMPRESSION_LZW},
        Recipe{40, 3, 16, COMPRESSION_NONE, PHOTOMETRIC_RGB, false, true, "wb"}}) {
    small.convert(folder / make(recipe), folder / "b.npy");
    expect_pages(read("b.npy"), recipe, pages);
  }
}

TEST_F(Tiff, ComesBackToStripsThatItReadInPart) {
  const Image image = sample({PixelType::uint16, {2, 301, 503}});
  write(image, "a.tif#compression=zstd");
  auto pipeline = voxloom::Pipeline::single("median", 1, {{"radius", "1"}});
  pipeline.set_input("input1", folder / "a.tif").set_output("result", folder / "b.tif");
  const voxloom::Context small({.device = "cpu", .memory = 128 << 10});
  ASSERT_EQ(small.run_batch(pipeline).items.at(0).error, "");
  EXPECT_TRUE(identical(read("b.tif"),
                        std::get<Image>(context.apply("median", {image}, {{"radius", "1"}}))));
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
  EXPECT_THAT(error_for("ImageJ=1\nimages=6\n", 1), HasSubstr("cut short"));
  EXPECT_THAT(error_for("ImageJ=1\nslices=0\n", 1), HasSubstr("damaged"));
  EXPECT_THAT(error_for(ome(two), 1), HasSubstr("promises 2 pages"));
  EXPECT_THAT(error_for(ome(two, R"(<TiffData IFD="7"/>)"), 2), HasSubstr("does not have"));
  EXPECT_THAT(
      error_for(ome(two, "<TiffData><UUID>a</UUID></TiffData><TiffData><UUID>b</UUID></TiffData>"),
                1),
      HasSubstr("no name for the file a"));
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

TEST_F(Tiff, ReadsPlanesThatFollowOneDirectory) {
  const Image image = sample({PixelType::uint16, {2, 3, 5, 7}, "tzyx"});
  write(support::Volume({5, 7}).image(PixelType::uint16), "one.tif");
  for (const std::string description :
       {"ImageJ=1.53\nimages=6\nslices=3\nframes=2\n",
        R"({"shape": [2, 3, 5, 7], "axes": "TZYX", "truncated": true})"}) {
    std::string bytes = bytes_of("one.tif");
    bytes.replace(bytes.size() - 70, 70, raw(values_of<uint16_t>(image)));
    put("a.tif", bytes);
    const std::unique_ptr<TIFF, decltype(&TIFFClose)> file(
        TIFFOpen((folder / "a.tif").c_str(), "r+"), TIFFClose);
    TIFFSetField(file.get(), TIFFTAG_IMAGEDESCRIPTION, description.c_str());
    TIFFRewriteDirectory(file.get());
    const Image back = read("a.tif");
    EXPECT_EQ(back.info().axes, "tzyx");
    EXPECT_TRUE(identical(back, image));
  }
}

TEST_F(Tiff, ReadsTheAxesOfLsm) {
  std::string record(128, '\0');
  record.replace(16, 12, raw<int32_t>({3, 2, 2}));
  record.replace(40, 24, raw<double>({0.25e-6, 0.25e-6, 2e-6}));
  record.replace(112, 8, raw<double>({1.5}));
  Recipe recipe = {.pages = 6, .samples = 2, .planar = true, .lsm_record = record};
  const Image image = read(make(recipe, "a.lsm"));
  EXPECT_THAT(image.info().shape, ElementsAre(2, 2, 3, height, width));
  EXPECT_THAT(image.info().geometry.spacing, Pointwise(DoubleNear(1e-9), {0.25, 0.25, 2.0}));
  EXPECT_EQ(image.info().geometry.time_step, 1.5);
  EXPECT_EQ(values_of<uint8_t>(image)[6 * width * height], value_at(recipe, 0, 0, 0, 3));
  recipe.pages = 12;
  EXPECT_THAT(read_error(make(recipe, "a.lsm")), HasSubstr("several positions"));
}

TEST_F(Tiff, WritesPlanesWithoutGapsAsImageJNeeds) {
  const Image image = sample({PixelType::uint8, {3, 5, 7}});
  write(image, "a.tif");
  EXPECT_TRUE(bytes_of("a.tif").ends_with(raw(values_of<uint8_t>(image))));
}

}  // namespace
}  // namespace formats
