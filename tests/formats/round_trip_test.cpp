// What holds for every image format: pixels, axes and geometry come back, and failures are clean.
#include "formats.hpp"
#include "support/file_size_limit.hpp"

namespace formats {
namespace {

using support::FileSizeLimit;
using testing::AllOf;
using testing::Not;

constexpr std::array medical = {"a.nii", "a.nii.gz", "a.nrrd", "a.nhdr", "a.mha", "a.mhd"};
constexpr std::array with_axes = {"a.tif",  "a.ome.tif", "a.nii", "a.nii.gz",
                                  "a.nrrd", "a.nhdr",    "a.mha", "a.mhd"};
constexpr std::array single_files = {"a.tif", "a.ome.tif", "a.nii", "a.nii.gz", "a.nrrd", "a.mha",
                                     "a.npy", "a.png",     "a.jpg", "a.bmp",    "a.gipl", "a.vtk"};

const Geometry oblique = {
    {0.5, 0.75, 2}, {10, -20, 30}, {0.8, 0, 0.6, 0.6, 0, -0.8, 0, 1, 0}, "mm", 2.5};

void expect_geometry(const Geometry& actual, const Geometry& expected) {
  EXPECT_THAT(actual.spacing, Pointwise(DoubleNear(1e-6), expected.spacing));
  EXPECT_THAT(actual.origin, Pointwise(DoubleNear(1e-6), expected.origin));
  EXPECT_THAT(actual.direction, Pointwise(DoubleNear(1e-6), expected.direction));
  EXPECT_EQ(actual.unit, expected.unit);
  EXPECT_EQ(actual.time_step, expected.time_step);
}

using RoundTrip = FormatTest;

TEST_F(RoundTrip, KeepsEveryType) {
  for (const PixelType type : support::all_types) {
    const Image image = sample({type, {3, 5, 7}});
    for (const char* name :
         {"a.npy", "a.tif", "a.btf", "a.nii", "a.nii.gz", "a.nrrd", "a.nhdr", "a.mha", "a.mhd"}) {
      EXPECT_TRUE(identical(round_trip(image, name), image)) << name << ' ' << to_string(type);
    }
  }
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(RoundTrip, KeepsNaNAndInfinity) {
  const std::vector<float> values = {NAN, INFINITY, -INFINITY, -0.0F};
  const Image image = Image::copy({PixelType::float32, {2, 2}}, values.data());
  for (const char* name : with_axes) {
    EXPECT_TRUE(identical(round_trip(image, name), image)) << name;
  }
}

TEST_F(RoundTrip, KeepsChannelsAndTimeApartFromZ) {
  for (const std::string axes : {"yx", "zyx", "cyx", "tyx", "czyx", "tzyx", "tcyx", "tczyx"}) {
    const support::Shape lengths = {2, 3, 4, 5, 7};
    const Image image =
        sample({PixelType::uint16, {lengths.end() - std::ssize(axes), lengths.end()}, axes});
    for (const char* name : with_axes) {
      const Image back = round_trip(image, name);
      EXPECT_EQ(back.info().axes, axes) << name;
      EXPECT_TRUE(identical(back, image)) << name << ' ' << axes;
    }
  }
}

TEST_F(RoundTrip, KeepsColours) {
  for (const int64_t samples : {3, 4}) {
    const Image image = sample({PixelType::uint8, {samples, 5, 7}, "cyx", {}, true});
    for (const char* name : {"a.tif", "a.ome.tif", "a.nii", "a.nrrd", "a.png"}) {
      const Image back = round_trip(image, name);
      EXPECT_TRUE(back.info().color) << name;
      EXPECT_TRUE(identical(back, image)) << name;
    }
  }
}

TEST_F(RoundTrip, KeepsImagesOfManyBlocks) {
  for (const support::Shape& shape : {support::Shape{1501, 1203}, {2, 1101, 1003}, {300, 3, 5}}) {
    const Image image = sample({PixelType::uint16, shape});
    for (const char* name : {"a.tif", "a.nii.gz"}) {
      EXPECT_TRUE(identical(round_trip(image, name), image)) << name;
    }
  }
}

TEST_F(RoundTrip, MedicalFormatsKeepGeometry) {
  for (const char* name : medical) {
    SCOPED_TRACE(name);
    for (const int64_t slices : {1, 3}) {
      const Image image = sample({PixelType::int16, {2, slices, 5, 7}, "tzyx", oblique});
      expect_geometry(round_trip(image, name).info().geometry, oblique);
    }
    const Geometry flat = {{0.5, 2, 1}, {3, -4, 0}, {0.8, -0.6, 0, 0.6, 0.8, 0, 0, 0, 1}, "mm"};
    expect_geometry(round_trip(sample({PixelType::int16, {5, 7}, "", flat}), name).info().geometry,
                    flat);
  }
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(RoundTrip, MedicalFormatsAreWrittenInMillimetres) {
  const Image image =
      sample({PixelType::uint8,
              {3, 5, 7},
              "",
              {.spacing = {500, 250, 2000}, .origin = {1000, 0, -4000}, .unit = "um"}});
  for (const char* name : medical) {
    SCOPED_TRACE(name);
    expect_geometry(round_trip(image, name).info().geometry,
                    {.spacing = {0.5, 0.25, 2}, .origin = {1, 0, -4}, .unit = "mm"});
  }
}

TEST_F(RoundTrip, ShearIsKeptWithAWarning) {
  const Geometry sheared = {.direction = {1, 0, 0, 0, 1, 0.6, 0, 0, 0.8}, .unit = "mm"};
  for (const char* name : medical) {
    SCOPED_TRACE(name);
    warnings.clear();
    expect_geometry(
        round_trip(sample({PixelType::uint8, {3, 5, 7}, "", sheared}), name).info().geometry,
        sheared);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("sheared")));
  }
}

TEST_F(RoundTrip, TiffKeepsCalibration) {
  for (const char* unit : {"", "mm", "um", "nm"}) {
    const Geometry geometry = {.spacing = {0.3, 0.125, 4}, .unit = unit, .time_step = 0.25};
    for (const char* name : {"a.tif", "a.ome.tif"}) {
      const Geometry back =
          round_trip(sample({PixelType::uint8, {2, 3, 5, 7}, "tzyx", geometry}), name)
              .info()
              .geometry;
      EXPECT_EQ(back.spacing, geometry.spacing) << name;
      expect_geometry(back, geometry);
    }
  }
  for (const char* unit : {"", "um"}) {
    const Geometry shifted = {.spacing = {0.5, 2, 4}, .origin = {3, -8, 12}, .unit = unit};
    for (const char* name : {"a.tif", "a.ome.tif"}) {
      expect_geometry(
          round_trip(sample({PixelType::uint8, {3, 5, 7}, "", shifted}), name).info().geometry,
          shifted);
    }
  }
}

TEST_F(RoundTrip, WarnsOfALostDirection) {
  for (const char* name :
       {"a.tif", "a.ome.tif", "a.png", "a.jpg", "a.npy", "a.bmp", "a.gipl", "a.mrc", "a.vtk"}) {
    warnings.clear();
    const bool bytes = !std::string_view(name).ends_with("mrc");
    write(sample({bytes ? PixelType::uint8 : PixelType::int16, {1, 5, 7}, "", oblique}), name);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("direction"))) << name;
  }
}

TEST_F(RoundTrip, AFileWithoutAnExtensionIsKnownByItsContents) {
  const Image image = sample({PixelType::uint8, {25, 27}});
  for (const char* name : {"a.tif", "a.nii", "a.nrrd", "a.mha", "a.npy", "a.png"}) {
    write(image, name);
    EXPECT_TRUE(identical(read(put("nameless", bytes_of(name))), image)) << name;
  }
}

using BadFile = FormatTest;

TEST_F(BadFile, CutShortAnywhereIsAnError) {
  for (const std::string name : single_files) {
    write(sample({PixelType::uint8, {13, 17}}), name);
    const std::string bytes = bytes_of(name);
    for (size_t length = bytes.size() - 1; length < bytes.size(); length -= 7) {
      EXPECT_THAT(read_error(put(name, bytes.substr(0, length))), HasSubstr(name)) << length;
    }
    EXPECT_THAT(read_error(put(name, "")), HasSubstr("it is empty"));
    EXPECT_THAT(read_error(put(name, std::string(1000, 'x'))), HasSubstr(name));
  }
}

TEST_F(BadFile, AChecksumThatFailsIsAnError) {
  for (const char* name : {"a.nii.gz", "a.png"}) {
    write(sample({PixelType::uint8, {130, 170}}), name);
    std::string bytes = bytes_of(name);
    bytes[bytes.size() / 2] ^= 1;
    EXPECT_THAT(read_error(put(name, bytes)), HasSubstr("damaged"));
  }
}

TEST_F(BadFile, AMissingOrShortDataFileIsAnError) {
  for (const std::string name : {"a.nhdr", "a.mhd"}) {
    write(sample({PixelType::uint8, {13, 17}}), name);
    put(name + ".raw", "short");
    EXPECT_THAT(read_error(name), HasSubstr("cut short"));
    std::filesystem::remove(folder / (name + ".raw"));
    EXPECT_THAT(read_error(name), HasSubstr(name + ".raw"));
  }
}

TEST_F(BadFile, AFullDiskGivesTheCauseAndLeavesNothing) {
  const Image image = sample({PixelType::uint8, {200, 300}});
  const voxloom::Table table({{"n", voxloom::Table::Numbers(9000, 0.25)}});
  const auto error_writing = [&](const voxloom::Value& value, const char* name) {
    return support::error_of(
        [&] {
          const FileSizeLimit limit(10'000);
          write(value, name);
        },
        voxloom::Error::Kind::file);
  };
  for (const char* name :
       {"a.tif", "a.nii", "a.nii.gz", "a.nrrd", "a.nhdr", "a.mha", "a.mhd", "a.npy", "a.png",
        "a.jpg", "a.bmp", "a.gipl", "a.vtk", "a.tif#compression=deflate", "a.nhdr#compression=gzip",
        "a.mha#compression=gzip"}) {
    EXPECT_THAT(error_writing(image, name), HasSubstr("File too large")) << name;
  }
  EXPECT_THAT(error_writing(table, "a.csv"), HasSubstr("File too large"));
  EXPECT_THAT(folder.contents(), IsEmpty());
}

TEST_F(BadFile, WhatAFormatCannotHoldIsRefusedWithAWayOut) {
  EXPECT_THAT(refusal(sample({PixelType::uint32, {5, 7}}), "a.png"),
              HasSubstr("uint32; write .tif"));
  EXPECT_THAT(refusal(sample({PixelType::uint16, {5, 7}}), "a.jpg"), HasSubstr("'type: uint8'"));
  EXPECT_THAT(refusal(sample({PixelType::uint8, {3, 5, 7}}), "a.png"), HasSubstr("3 along z"));
  EXPECT_THAT(refusal(sample({PixelType::uint8, {2, 5, 7}, "cyx"}), "a.jpg"),
              HasSubstr("2 channels"));
  EXPECT_THAT(refusal(sample({PixelType::int64, {5, 7}}), "a.ome.tif"), HasSubstr("plain .tif"));
  EXPECT_THAT(refusal(sample({PixelType::uint8, {5, 7}}), "a.hdr"),
              AllOf(HasSubstr(".nii"), Not(HasSubstr(" .hdr"))));
  EXPECT_THAT(refusal(sample({PixelType::uint8, {5, 7}}), "a.tif#compression=gzip"),
              HasSubstr("none, deflate, zstd, lzw"));
  EXPECT_THAT(refusal(sample({PixelType::uint8, {5, 7}}), "5%.mhd"), HasSubstr("plainer"));
  EXPECT_THAT(refusal(sample({PixelType::uint8, {5, 7}}), "z%d.tif"), HasSubstr("sequence"));
  EXPECT_THAT(folder.contents(), IsEmpty());
}

using Picture = FormatTest;

TEST_F(Picture, PngKeepsEightAndSixteenBits) {
  for (const PixelType type : {PixelType::uint8, PixelType::uint16}) {
    for (const Image& image : {sample({type, {5, 7}}), sample({type, {2, 5, 7}, "cyx"}),
                               sample({type, {3, 5, 7}, "cyx"})}) {
      const Image back = round_trip(image, "a.png");
      EXPECT_TRUE(identical(back, image));
      EXPECT_EQ(back.info().geometry.unit, "");
    }
  }
}

TEST_F(Picture, JpegKeepsASmoothPictureClosely) {
  const support::Volume ramps =
      support::Volume({3, 21, 33}).mapped([](int64_t x, int64_t y, int64_t c) {
        return static_cast<double>(20 + x + 2 * y + 60 * c);
      });
  const Image image =
      Image::copy({PixelType::uint8, {3, 21, 33}, "cyx"}, ramps.image(PixelType::uint8).data());
  EXPECT_TRUE(support::agrees(round_trip(image, "a.jpg"), ramps, 0.02));
}

}  // namespace
}  // namespace formats
