// Single DICOM files: their values, colours and frames.
#include "data_set.hpp"

namespace formats {
namespace {

using namespace std::string_literals;
using DicomFile = DicomTest;

TEST_F(DicomFile, ASliceKeepsItsPlace) {
  const Image image =
      image_of(DataSet::slice(7, 1).facing(R"(0\1\0\0\0\-1)").set(0x0018'0050, "DS", "+3"));
  const Geometry geometry = image.info().geometry;
  EXPECT_THAT(image.info().shape, ElementsAre(1, 2, 3));
  EXPECT_THAT(values_of<uint16_t>(image), ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_THAT(geometry.spacing, ElementsAre(0.25, 0.5, 3));
  EXPECT_THAT(geometry.origin, ElementsAre(1, 2, 7));
  EXPECT_THAT(geometry.direction, ElementsAre(0, 0, -1, 1, 0, 0, 0, -1, 0));
  EXPECT_EQ(geometry.unit, "mm");
  EXPECT_EQ(image_of(DataSet::image().erase(0x0028'0030)).info().geometry.unit, "");
}

TEST_F(DicomFile, IsKnownWithoutAnExtensionOrAPreamble) {
  EXPECT_THAT(corners(read(put("IM1", DataSet::image(5).file()))), ElementsAre(5));
  EXPECT_THAT(corners(read(put("IM2", DataSet::image(6).body()))), ElementsAre(6));
}

TEST_F(DicomFile, UnusedBitsAreDroppedAndSignsExtended) {
  const std::string pixels = raw<uint16_t>({0x0fff, 0xf001, 0x0800, 0x07ff, 0, 0x1000});
  EXPECT_THAT(values_of<int16_t>(image_of(DataSet::image().bits(16, 12, true).pixels(pixels))),
              ElementsAre(-1, 1, -2048, 2047, 0, 0));
  EXPECT_THAT(
      values_of<uint8_t>(image_of(DataSet::image().bits(1, 1).frames(2).pixels("\x45\x08"))),
      ElementsAre(1, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 1));
}

TEST_F(DicomFile, RescalingPicksATypeThatHoldsEveryValue) {
  EXPECT_EQ(values_of<int16_t>(image_of(DataSet::image().bits(16, 12).rescale("1", "-1024")))[0],
            -1023);
  EXPECT_EQ(values_of<float>(image_of(DataSet::image(65000).rescale("1", "-1024")))[0], 63976);
  EXPECT_EQ(values_of<float>(image_of(DataSet::image().bits(16, 12).rescale("0,5", "0")))[0], 0.5);
  EXPECT_THAT(read_error(put("a.dcm", DataSet::image().rescale("1.x", "0").file())),
              HasSubstr("rescale slope"));
}

TEST_F(DicomFile, FloatsAndDisplayOnlyInterpretationsStayAsStored) {
  for (const char* photometric : {"MONOCHROME1", "PALETTE COLOR"}) {
    EXPECT_THAT(values_of<uint16_t>(image_of(DataSet::image().set(0x0028'0004, "CS", photometric))),
                ElementsAre(1, 2, 3, 4, 5, 6));
  }
  const std::vector<float> values = {0.5, -2, 3, 4, 5, 1e9};
  EXPECT_EQ(
      values_of<float>(image_of(
          DataSet::image().bits(32, 32).erase(0x7fe0'0010).set(0x7fe0'0008, "OF", raw(values)))),
      values);
}

TEST_F(DicomFile, ColoursBecomeRgbChannels) {
  const auto colours = [&](const char* photometric, int planar, const std::string& pixels) {
    const Image image = image_of(DataSet::image()
                                     .bits(8, 8)
                                     .number(0x0028'0002, 3)
                                     .number(0x0028'0010, 1)
                                     .number(0x0028'0011, 2)
                                     .number(0x0028'0006, planar)
                                     .set(0x0028'0004, "CS", photometric)
                                     .pixels(pixels));
    EXPECT_TRUE(image.info().color);
    return values_of<uint8_t>(image);
  };
  EXPECT_THAT(colours("RGB", 0, "\1\2\3\4\5\6"), ElementsAre(1, 4, 2, 5, 3, 6));
  EXPECT_THAT(colours("RGB", 1, "\1\2\3\4\5\6"), ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_THAT(colours("YBR_FULL", 0, "\x4c\x55\xff\x10\x80\x80"),
              ElementsAre(254, 16, 0, 16, 0, 16));
  EXPECT_THAT(colours("YBR_FULL", 1, "\x4c\x10\x55\x80\xff\x80"),
              ElementsAre(254, 16, 0, 16, 0, 16));
  EXPECT_THAT(colours("YBR_FULL_422", 0, "\x4c\x4d\x55\xff"), ElementsAre(254, 255, 0, 1, 0, 1));
}

TEST_F(DicomFile, WideRleColoursKeepTheirBytesTogether) {
  const std::string header = raw<uint32_t>({6, 64, 66, 70, 72, 74, 76, 0, 0, 0, 0, 0, 0, 0, 0, 0});
  const auto file = [&](const std::string& segments) {
    return put("a.dcm", DataSet::image()
                            .number(0x0028'0002, 3)
                            .number(0x0028'0010, 1)
                            .number(0x0028'0011, 2)
                            .set(0x0028'0004, "CS", "RGB")
                            .fragments({header, segments})
                            .file("1.2.840.10008.1.2.5"));
  };
  EXPECT_THAT(values_of<uint16_t>(read(file("\xff\1\x80\1\2\7\xff\3\xff\4\xff\5\xff\6"))),
              ElementsAre(0x102, 0x107, 0x304, 0x304, 0x506, 0x506));
  EXPECT_THAT(read_error(file("\xff\1\x80\1\2\7\xff\3\xff\4\xff\5\0\6"s)), HasSubstr("RLE"));
}

TEST_F(DicomFile, DoseIsScaledAndPlacedByItsOffsets) {
  std::vector<uint32_t> stored(18, 4'000'000'001);
  stored[0] = 2;
  for (const char* offsets : {R"(0\-2\-4)", R"(7\5\3)"}) {
    const Image dose = image_of(DataSet::slice(7, 1)
                                    .bits(32, 32)
                                    .frames(3)
                                    .pixels(raw(stored))
                                    .set(0x3004'000c, "DS", offsets)
                                    .set(0x3004'000e, "DS", "0.5"));
    EXPECT_THAT(corners(dose), ElementsAre(2'000'000'000.5, 2'000'000'000.5, 1));
    EXPECT_THAT(dose.info().geometry.origin, ElementsAre(1, 2, 3));
    EXPECT_EQ(dose.info().geometry.spacing[2], 2);
  }
}

TEST_F(DicomFile, EnhancedFramesAreSortedByTheirFunctionalGroups) {
  const auto frame = [](const std::string& z, uint32_t time, const std::string& intercept) {
    return DataSet()
        .sequence(0x0020'9111, {DataSet().set(0x0020'9128, "UL", raw<uint32_t>({time}))})
        .sequence(0x0020'9113, {DataSet().at("0\\0\\" + z)})
        .sequence(0x0028'9145, {DataSet().rescale("1", intercept)});
  };
  const DataSet shared = DataSet()
                             .sequence(0x0020'9116, {DataSet().facing(R"(-1\0\0\0\1\0)")})
                             .sequence(0x0028'9110, {DataSet().set(0x0028'0030, "DS", "3\\4")});
  const Image image =
      image_of(DataSet::image()
                   .frames(4)
                   .pixels(std::string(48, '\0'))
                   .sequence(0x5200'9229, {shared})
                   .sequence(0x5200'9230, {frame("0", 2, "4"), frame("5", 2, "3"),
                                           frame("5", 1, "1"), frame("0", 1, "2")}));
  EXPECT_EQ(image.info().axes, "tzyx");
  EXPECT_THAT(corners(image), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(image.info().geometry.spacing, ElementsAre(4, 3, 5));
  EXPECT_THAT(image.info().geometry.origin, ElementsAre(0, 0, 5));
}

TEST_F(DicomFile, FramesAreTimeInALoopAndOtherwiseZ) {
  DataSet set = DataSet::image().frames(3).pixels(std::string(36, '\1'));
  EXPECT_EQ(image_of(set).info().axes, "zyx");
  const voxloom::ImageInfo loop = image_of(set.set(0x0018'1063, "DS", "40")).info();
  EXPECT_EQ(loop.axes, "tyx");
  EXPECT_DOUBLE_EQ(loop.geometry.time_step, 0.04);
}

TEST_F(DicomFile, AHeaderThatPromisesTooMuchIsRefused) {
  EXPECT_THAT(read_error(put("a.dcm", DataSet::image().frames(900'000).file())),
              HasSubstr("cut short"));
  EXPECT_THAT(read_error(put("a.dcm", DataSet::image().bits(16, 17).file())),
              HasSubstr("17 of 16"));
}

}  // namespace
}  // namespace formats
