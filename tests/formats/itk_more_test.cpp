// BMP, GIPL, MRC and VTK.
#include <zlib.h>

#include "formats.hpp"
#include "storage/byte_order.hpp"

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

/// `extension` is what follows the first 40 bytes of the information header.
std::string bitmap(int32_t width, int32_t height, int32_t bits, int32_t compression,
                   const std::string& extension, const std::string& rows) {
  const auto added = static_cast<int32_t>(extension.size());
  return "BM" +
         raw<int32_t>({0, 0, 54 + added, 40 + added, width, height, 1 | bits << 16, compression, 0,
                       0, 0, 0, 0}) +
         extension + rows;
}

TEST_F(Bmp, ReadsTheLaterHeadersAndTheirMasks) {
  const std::string masks =
      raw<uint32_t>({0xff00, 0xff0000, 0xff000000, 0xff}) + std::string(68, '\0');
  EXPECT_THAT(
      values_of<uint8_t>(read(put("a.bmp", bitmap(1, 2, 24, 0, masks, "\1\2\3\0\4\5\6\0"s)))),
      ElementsAre(6, 3, 5, 2, 4, 1));
  EXPECT_THAT(values_of<uint8_t>(read(put("a.bmp", bitmap(1, 1, 32, 3, masks, "\1\2\3\4")))),
              ElementsAre(2, 3, 4, 1));
  EXPECT_THAT(read_error(put("a.bmp", bitmap(1, 1, 16, 0, "", "abcd"))), HasSubstr("16 bits"));
}

TEST_F(Bmp, UnpacksPixelsThatShareAByte) {
  EXPECT_THAT(values_of<uint8_t>(read(put("a.bmp", bitmap(3, 1, 4, 0, "", "\x1f\x70\0\0"s)))),
              ElementsAre(1, 15, 7));
  EXPECT_THAT(values_of<uint8_t>(read(put("a.bmp", bitmap(9, 1, 1, 0, "", "\xa1\x80\0\0"s)))),
              ElementsAre(1, 0, 1, 0, 0, 0, 0, 1, 1));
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

TEST_F(Gipl, ReadsWideIntegersAndRefusesComplexOnes) {
  const auto file = [&](char type) {
    std::string header = "\0\2\0\1\0\0\0\0\0"s + type + "\x3f\0\0\0\x40\0\0\0"s;
    header.resize(252);
    return put("a.gipl", header + "\xef\xff\xe9\xb0\0\1\0\2\xff\xff\xff\xfe"s);
  };
  const Image image = read(file(32));
  EXPECT_THAT(values_of<int32_t>(image), ElementsAre(65538, -2));
  EXPECT_EQ(image.info().axes, "yx");
  EXPECT_THAT(image.info().geometry.spacing, ElementsAre(0.5, 2, 1));
  EXPECT_THAT(read_error(file('\x90')), HasSubstr("type 144"));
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

TEST_F(Mrc, WritesTheVersionTheKindAndTheStatistics) {
  const auto words = [&](const std::vector<int64_t>& shape, std::vector<float> pixels) {
    write(Image::copy({PixelType::float32, shape}, pixels.data()), "a.mrc");
    const std::string bytes = bytes_of("a.mrc");
    return bytes.substr(76, 16) + bytes.substr(108, 4) + bytes.substr(208, 12);
  };
  EXPECT_EQ(words({2, 1, 1}, {1, 5}),
            raw<float>({1, 5, 3}) + raw<int32_t>({1, 20140}) + "MAP DD\0\0"s + raw<float>({2}));
  EXPECT_EQ(words({1, 2}, {1, NAN}),
            raw<float>({0, -1, -2}) + raw<int32_t>({0, 20140}) + "MAP DD\0\0"s + raw<float>({-1}));
}

TEST_F(Mrc, APartOfAMapMayStartAnywhere) {
  const auto part = read(with_words({{5, 100}, {6, -4}, {50, 0}, {51, 0}, {52, 0}})).info();
  EXPECT_THAT(part.geometry.origin, Pointwise(DoubleNear(1e-6), std::array{50, -1, 0}));
}

TEST_F(Mrc, AStackMayHaveMoreThan65535Images) {
  const Image stack = sample({PixelType::int16, {70'001, 1, 2}});
  EXPECT_TRUE(identical(round_trip(stack, "a.mrc"), stack));
}

TEST_F(Mrc, OneImageHasNoZEvenWithADepthOfItsCell) {
  EXPECT_EQ(read(with_words({{3, 1}, {23, 0}, {52, 0}})).info().axes, "yx");
  EXPECT_EQ(read(with_words({{3, 1}, {23, 1}, {52, 0}})).info().axes, "zyx");
}

TEST_F(Mrc, IsReadInEitherByteOrderWhateverItsStampSays) {
  std::string bytes = bytes_of(with_words({{54, 0x01020304}}));
  storage::swap_bytes(bytes.data(), 52, 4);
  storage::swap_bytes(&bytes[1024], image.pixel_count(), 2);
  const Image back = read(put("b.mrc", bytes));
  EXPECT_TRUE(identical(back, image));
  EXPECT_THAT(back.info().geometry.origin, Pointwise(DoubleNear(1e-6), placed.origin));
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
  EXPECT_THAT(read_error(with_words({{4, 0}, {39, 1146047817}, {40, 16}})), HasSubstr("4 bits"));
  EXPECT_THAT(refusal(sample({PixelType::uint8, {5, 7}}), "a.mrc"),
              HasSubstr("int16, uint16, float32"));
}

TEST_F(Mrc, AShortOrDamagedFileIsAnError) {
  EXPECT_THAT(read_error(with_words({{3, 7}})), HasSubstr("cut short"));
  EXPECT_THAT(read_error(with_words({{24, INT32_MIN}})), HasSubstr("cut short"));
  EXPECT_THAT(read_error(with_words({{4, 3}})), HasSubstr("mode 3"));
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
  EXPECT_THAT(read_error(file("POINT_DATA 5", "1 2 3 4 5\n")), HasSubstr("does not agree"));
}

TEST_F(Vtk, ReadsEveryFormOfHeader) {
  const std::string grid = "DATASET STRUCTURED_POINTS\nDIMENSIONS 2 1 1\nPOINT_DATA 2\n";
  const std::string time = "DATASET STRUCTURED_POINTS\nFIELD FieldData 1\nTIME 1 1 short\n";
  const std::string rest = "DIMENSIONS 2 1 1\nPOINT_DATA 2\nSCALARS a char\nLOOKUP_TABLE default\n";
  const auto files = std::to_array<std::string>(
      {"title\nBINARY\n" + grid + "SCALARS vector_origin signed_char \nLOOKUP_TABLE default\n\n ",
       "title\nBINARY\n" + grid + "SCALARS no_table char 1\n\n ",
       "\nASCII\n" + grid + "FIELD FieldData 1\nspacing 1 2 char\n10 32",
       "title\r\nascii\r\ndataset structured_points\r\norigin 0 0 +0 dimensions\r\n2 1 1\r\n"
       "point_data 2\r\n\r\nscalars a char\r\nlookup_table default\r\n10 32\r\n",
       "title\nASCII\n" + time + "7\nMETADATA\nINFORMATION 0\n\n" + rest + "10 32",
       "title\nBINARY\n" + time + "\n\1\n" + rest + "\n "});
  for (const std::string& text : files) {
    EXPECT_THAT(values_of<int8_t>(read(put("a.vtk", "# vtk DataFile Version 5.1\n" + text))),
                ElementsAre(10, 32))
        << text;
  }
}

TEST_F(Vtk, ColoursAsTextAreBytesToo) {
  const Image image = read(
      put("a.vtk",
          "# vtk DataFile Version 3.0\ntitle\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 1 1 1\n"
          "POINT_DATA 1\nCOLOR_SCALARS a 3\n0 0.0117647 1\n"));
  EXPECT_THAT(values_of<uint8_t>(image), ElementsAre(0, 3, 255));
  EXPECT_TRUE(image.info().color);
}

}  // namespace
}  // namespace formats
