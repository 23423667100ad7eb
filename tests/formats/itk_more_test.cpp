// BMP, GIPL, MRC and VTK.
#include <zlib.h>

#include "formats.hpp"

namespace formats {
namespace {

using namespace std::string_literals;

using Bmp = FormatTest;
using Gipl = FormatTest;
using Vtk = FormatTest;

const Geometry placed = {.spacing = {0.5, 0.25, 2}, .origin = {3, -8, 12}, .unit = "mm"};

TEST_F(Bmp, KeepsGreyAndColour) {
  for (const Image& image :
       {sample({PixelType::uint8, {5, 7}}), sample({PixelType::uint8, {3, 5, 7}, "cyx"})}) {
    const Image back = round_trip(image, "a.bmp");
    EXPECT_TRUE(identical(back, image));
    EXPECT_EQ(back.info().geometry.unit, "");
  }
}

TEST_F(Bmp, ReadsFourBytesAPixelFromTheTop) {
  const std::string header =
      "BM" + raw<int32_t>({62, 0, 54, 40, 1, -2, 1 | 32 << 16, 0, 0, 0, 0, 0, 0});
  EXPECT_THAT(values_of<uint8_t>(read(put("a.bmp", header + "\1\2\3\0\4\5\6\0"s))),
              ElementsAre(3, 6, 2, 5, 1, 4));
}

TEST_F(Bmp, RefusesWhatItCannotReadOrHold) {
  write(sample({PixelType::uint8, {5, 7}}), "a.bmp");
  EXPECT_THAT(read_error(put("a.bmp", bytes_of("a.bmp").replace(30, 1, "\1"))),
              HasSubstr("compressed"));
  EXPECT_THAT(refusal(sample({PixelType::uint16, {5, 7}}), "a.bmp"),
              HasSubstr("uint16; write .nrrd"));
  EXPECT_THAT(refusal(sample({PixelType::uint8, {3, 5, 7}}), "a.bmp"), HasSubstr("3 along z"));
}

TEST_F(Gipl, KeepsTypesAxesAndGeometry) {
  for (const PixelType type : {PixelType::uint8, PixelType::int8, PixelType::uint16,
                               PixelType::int16, PixelType::float32, PixelType::float64}) {
    const Image image = sample({type, {2, 3, 5, 7}, "tzyx", placed});
    const Image back = round_trip(image, "a.gipl");
    EXPECT_TRUE(identical(back, image)) << to_string(type);
    EXPECT_EQ(back.info().geometry.spacing, placed.spacing);
    EXPECT_EQ(back.info().geometry.origin, placed.origin);
  }
  EXPECT_EQ(round_trip(sample({PixelType::uint8, {2, 5, 7}, "tyx"}), "a.gipl").info().axes, "tyx");
  EXPECT_THAT(refusal(sample({PixelType::uint8, {2, 5, 7}, "cyx"}), "a.gipl"),
              HasSubstr("2 along c"));
}

TEST_F(Gipl, IsReadCompressed) {
  const Image image = sample({PixelType::int16, {3, 5, 7}});
  write(image, "a.gipl");
  const std::string bytes = bytes_of("a.gipl");
  gzFile file = gzopen((folder / "a.gipl.gz").c_str(), "wb");
  gzwrite(file, bytes.data(), bytes.size());
  gzclose(file);
  EXPECT_TRUE(identical(read("a.gipl.gz"), image));
}

class Mrc : public FormatTest {
 protected:
  /// The image's file, with some of the header's words replaced. They count from 1.
  [[nodiscard]] std::string with_words(const std::map<size_t, int32_t>& words) const {
    write(image, "a.mrc");
    std::string bytes = bytes_of("a.mrc");
    for (const auto& [number, value] : words) {
      bytes.replace(4 * (number - 1), 4, raw<int32_t>({value}));
    }
    return put("a.mrc", bytes);
  }

  const Image image = sample({PixelType::int16,
                              {6, 5, 7},
                              "",
                              {.spacing = {0.5, 0.25, 2}, .origin = {3, -8, 12}, .unit = "nm"}});
};

TEST_F(Mrc, KeepsPixelsAndGeometryInAngstroms) {
  const Image back = round_trip(image, "a.mrc");
  EXPECT_TRUE(identical(back, image));
  EXPECT_THAT(back.info().geometry.spacing, Pointwise(DoubleNear(1e-6), placed.spacing));
  EXPECT_THAT(back.info().geometry.origin, Pointwise(DoubleNear(1e-6), placed.origin));
  EXPECT_EQ(back.info().geometry.unit, "nm");
  EXPECT_EQ(bytes_of("a.mrc").substr(40, 4), raw<float>({7 * 5}));
  const voxloom::ImageInfo plain = round_trip(sample({PixelType::float32, {5, 7}}), "a.mrc").info();
  EXPECT_EQ(plain.axes, "yx");
  EXPECT_EQ(plain.geometry.unit, "");
}

TEST_F(Mrc, SkipsAnExtendedHeader) {
  EXPECT_TRUE(
      identical(read(put("b.mrc", bytes_of(with_words({{24, 80}})).insert(1024, 80, 'x'))), image));
}

TEST_F(Mrc, FollowsTheMapOfAxes) {
  EXPECT_THAT(read(with_words({{17, 2}, {18, 1}})).info().geometry.direction,
              ElementsAre(0, 1, 0, 1, 0, 0, 0, 0, 1));
}

TEST_F(Mrc, StackedVolumesAreNotZ) {
  EXPECT_THAT(read(with_words({{10, 3}, {23, 401}})).info().shape, ElementsAre(2, 3, 5, 7));
}

TEST_F(Mrc, BytesHaveASignAsTheHeaderSays) {
  EXPECT_EQ(read(with_words({{4, 0}, {20, 0}})).info().type, PixelType::uint8);
  EXPECT_EQ(read(with_words({{4, 0}, {20, 0}, {21, 0}, {28, 20140}})).info().type, PixelType::int8);
  EXPECT_THAT(refusal(sample({PixelType::uint8, {5, 7}}), "a.mrc"),
              HasSubstr("int16, uint16, float32"));
}

TEST_F(Mrc, AShortOrDamagedFileIsAnError) {
  EXPECT_THAT(read_error(with_words({{3, 7}})), HasSubstr("cut short"));
  EXPECT_THAT(read_error(with_words({{24, INT32_MIN}})), HasSubstr("cut short"));
  EXPECT_THAT(read_error(with_words({{4, 3}})), HasSubstr("not plain numbers"));
  EXPECT_THAT(read_error(put("a.mrc", std::string(2000, '\0'))), HasSubstr("a.mrc"));
}

TEST_F(Vtk, KeepsTypesChannelsAndGeometry) {
  for (const PixelType type : support::all_types) {
    for (const int64_t channels : {2, 3}) {
      const Image image = sample({type, {channels, 1, 5, 7}, "", placed});
      const Image back = round_trip(image, "a.vtk");
      EXPECT_TRUE(identical(back, image)) << to_string(type);
      EXPECT_EQ(back.info().geometry.spacing, placed.spacing);
      EXPECT_EQ(back.info().geometry.origin, placed.origin);
    }
  }
  EXPECT_THAT(refusal(sample({PixelType::uint8, {2, 5, 7}, "tyx"}), "a.vtk"),
              HasSubstr("2 along t"));
}

TEST_F(Vtk, ReadsTextAndRefusesCells) {
  const auto file = [&](const std::string& data, const std::string& values) {
    return put(
        "a.vtk",
        "# vtk DataFile Version 3.0\ntitle\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 2 2 1\n" +
            data + "\nSCALARS a short\nLOOKUP_TABLE default\n" + values);
  };
  EXPECT_THAT(values_of<int16_t>(read(file("POINT_DATA 4", "1 -2\n3 400\n"))),
              ElementsAre(1, -2, 3, 400));
  EXPECT_THAT(read_error(file("POINT_DATA 4", "1 -2 3\n")), HasSubstr("cut short"));
  EXPECT_THAT(read_error(file("CELL_DATA 1", "1\n")), HasSubstr("CELL_DATA"));
}

}  // namespace
}  // namespace formats
