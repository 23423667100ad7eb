// What is written as OME-Zarr, and its pyramid.
#include "../formats.hpp"

namespace formats {
namespace {

using support::Volume;
using ZarrWriting = FormatTest;

TEST_F(ZarrWriting, KeepsEveryTypeInEveryVersionAndCompression) {
  for (const PixelType type : support::all_types) {
    const Image image = sample({type, {2, 2, 3, 7, 9}});
    for (const std::string options :
         {"version=0.4,compression=blosc", "compression=zstd", "compression=gzip",
          "compression=none", "version=0.5", "version=0.5,compression=zstd",
          "version=0.5,compression=gzip", "version=0.5,compression=none"}) {
      write(image, "a.ome.zarr#chunk=8x7x3," + options);
      EXPECT_TRUE(identical(read("a.ome.zarr"), image)) << options;
    }
  }
}

TEST_F(ZarrWriting, KeepsAxesAndGeometry) {
  const Geometry geometry{
      .spacing = {0.1, 0.75, 2}, .origin = {-3, 4.5, 7}, .unit = "nm", .time_step = 0.25};
  for (const std::string version : {"0.4", "0.5"}) {
    write(sample({PixelType::uint8, {2, 3, 4, 5}, "tzyx", geometry}), "a.zarr#version=" + version);
    const voxloom::ImageInfo info = read("a.zarr").info();
    EXPECT_EQ(info.axes, "tzyx");
    EXPECT_EQ(info.geometry.spacing, geometry.spacing);
    EXPECT_EQ(info.geometry.origin, geometry.origin);
    EXPECT_EQ(info.geometry.unit, "nm");
    EXPECT_EQ(info.geometry.time_step, 0.25);
  }
  EXPECT_TRUE(
      round_trip(sample({PixelType::uint8, {3, 4, 5}, "cyx", {}, true}), "b.zarr").info().color);
  EXPECT_THAT(round_trip(sample({PixelType::uint8, {5}}), "c.zarr").info().shape,
              ElementsAre(1, 5));
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(ZarrWriting, WarnsOfALostDirection) {
  write(sample({PixelType::uint8, {4, 5}, "yx", {.direction = {0, 1, 0, 1, 0, 0, 0, 0, 1}}}),
        "a.zarr");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("direction")));
}

/// The means of blocks of 2 x 2 x 2, or of what an edge leaves of one.
Volume block_means(const Volume& fine) {
  const Volume coarse(
      {(fine.length(2) + 1) / 2, (fine.length(1) + 1) / 2, (fine.length(0) + 1) / 2});
  return coarse.mapped([&](int64_t x, int64_t y, int64_t z) {
    double sum = 0;
    int count = 0;
    for (int64_t k = 2 * z; k < std::min(2 * z + 2, fine.length(2)); ++k) {
      for (int64_t j = 2 * y; j < std::min(2 * y + 2, fine.length(1)); ++j) {
        for (int64_t i = 2 * x; i < std::min(2 * x + 2, fine.length(0)); ++i, ++count) {
          sum += fine.at(i, j, k);
        }
      }
    }
    return sum / count;
  });
}

TEST_F(ZarrWriting, LevelsAreBlockMeans) {
  for (const PixelType type : {PixelType::uint8, PixelType::int8, PixelType::int16,
                               PixelType::uint32, PixelType::int32, PixelType::float32}) {
    write(sample({type, {7, 10, 13}}), "a.zarr#levels=3,chunk=5x4x3,downsample=mean");
    for (int level = 1; level < 3; ++level) {
      const Volume finer(read("a.zarr#level=" + std::to_string(level - 1)));
      EXPECT_TRUE(support::agrees(read("a.zarr#level=" + std::to_string(level)),
                                  Volume(block_means(finer).image(type)),
                                  type == PixelType::float32 ? 1e-6 : 0));
    }
  }
  write(support::row_of<int64_t>({INT64_MAX, INT64_MAX - 2, INT64_MIN, INT64_MIN}),
        "b.zarr#levels=2");
  EXPECT_THAT(values_of<int64_t>(read("b.zarr#level=1")), ElementsAre(INT64_MAX - 1, INT64_MIN));
}

TEST_F(ZarrWriting, LabelsAreNeverBlended) {
  const std::vector<uint32_t> labels = {1, 9, 0, 0, 0, 8, 4, 9, 9, 0, 5, 0, 8, 6};
  const Image image = Image::copy({PixelType::uint32, {2, 7}}, labels.data());
  write(image, "a.zarr#levels=2");
  EXPECT_THAT(values_of<uint32_t>(read("a.zarr#level=1")), ElementsAre(9, 0, 8, 4));
  write(image, "a.zarr#levels=2,downsample=nearest");
  EXPECT_THAT(values_of<uint32_t>(read("a.zarr#level=1")), ElementsAre(1, 0, 0, 4));
  EXPECT_THAT(read("a.zarr#level=1").info().geometry.origin, ElementsAre(0, 0, 0));
}

TEST_F(ZarrWriting, ThickSlicesAreHalvedLastAndLevelsKeepTheirPlace) {
  write(sample({PixelType::uint8, {4, 6, 600}, "zyx", {{1, 1, 3}, {10, 20, 30}}}), "a.zarr");
  EXPECT_THAT(read("a.zarr#level=1").info().shape, ElementsAre(4, 3, 300));
  const voxloom::ImageInfo info = read("a.zarr#level=2").info();
  EXPECT_THAT(info.shape, ElementsAre(2, 2, 150));
  EXPECT_THAT(info.geometry.spacing, ElementsAre(4, 4, 6));
  EXPECT_THAT(info.geometry.origin, ElementsAre(11.5, 21.5, 31.5));
  EXPECT_THAT(read_error("a.zarr#level=3"), HasSubstr("3 levels"));
}

TEST_F(ZarrWriting, BadOptionsAreRefusedBeforeAnythingIsWritten) {
  for (const std::string option : {"version=0.3", "compression=lzw", "chunk=0", "chunk=4x",
                                   "chunk=1x2x3x4", "levels=0", "downsample=max"}) {
    EXPECT_THAT(refusal(sample({PixelType::uint8, {4, 5}}), "a.zarr#" + option),
                HasSubstr(option.substr(0, option.find('='))));
  }
  EXPECT_THAT(folder.contents(), IsEmpty());
}

}  // namespace
}  // namespace formats
