// Transfer syntaxes, as GDCM encodes them, whole and damaged.
#include <gdcmImageChangeTransferSyntax.h>
#include <gdcmImageReader.h>
#include <gdcmImageWriter.h>

#include "../zarr/format_calls.hpp"
#include "data_set.hpp"

namespace formats {
namespace {

using Syntax = gdcm::TransferSyntax;

class DicomSyntax : public DicomTest, public testing::WithParamInterface<Syntax::TSType> {
 protected:
  /// The file's bytes, with three frames.
  [[nodiscard]] std::string encoded() const {
    std::istringstream plain(DataSet::image()
                                 .set(0x0008'0016, "UI", "1.2.840.10008.5.1.4.1.1.7.3")
                                 .frames(3)
                                 .number(0x0028'0010, 35)
                                 .number(0x0028'0011, 41)
                                 .pixels(raw(pixels))
                                 .file());
    gdcm::Trace::WarningOff();
    gdcm::Trace::ErrorOff();
    gdcm::ImageReader reader;
    reader.SetStream(plain);
    EXPECT_TRUE(reader.Read());
    gdcm::ImageChangeTransferSyntax change;
    change.SetTransferSyntax(GetParam());
    change.SetInput(reader.GetImage());
    EXPECT_TRUE(change.Change());
    std::ostringstream bytes;
    gdcm::ImageWriter writer;
    writer.SetStream(bytes);
    writer.SetFile(reader.GetFile());
    writer.SetImage(change.GetOutput());
    EXPECT_TRUE(writer.Write());
    return bytes.str();
  }

  std::vector<uint16_t> pixels =
      values_of<uint16_t>(support::noise({3, 35, 41}, 1000, 1400).image(PixelType::uint16));
};

TEST_P(DicomSyntax, GivesTheSamePixelsInAnyRegion) {
  EXPECT_EQ(values_of<uint16_t>(read(put("a.dcm", encoded()))), pixels);
  FormatCalls calls("dicom");
  const FormatCalls::Reader reader = calls.open(folder / "a.dcm");
  for (const vx_region& tile : tiles_of(calls.info, {30, 20, 2, 1, 1})) {
    EXPECT_EQ(calls.read(reader, tile), part_of(pixels.data(), calls.info, tile));
  }
}

TEST_P(DicomSyntax, AShortFileIsAnError) {
  const std::string whole = encoded();
  for (const size_t size : {size_t{140}, size_t{400}, whole.size() / 2, whole.size() - 40}) {
    EXPECT_THAT(read_error(put("a.dcm", whole.substr(0, size))), HasSubstr("a.dcm")) << size;
  }
}

TEST_P(DicomSyntax, DamageNeverEndsTheProcessOrSpoilsTheNextFile) {
  const std::string whole = encoded();
  for (size_t at = 140; at < 1400; at += 97) {
    try {
      std::ignore = read(put("a.dcm", std::string(whole).replace(at, 4, "\xff\xff\xff\x7f")));
    } catch (const voxloom::Error& error) {
      EXPECT_EQ(error.kind(), voxloom::Error::Kind::file) << error.what();
    }
  }
  EXPECT_EQ(values_of<uint16_t>(read(put("a.dcm", whole))), pixels);
}

using DicomJpeg = DicomSyntax;

TEST_P(DicomJpeg, AFrameOfAnotherSizeOrOneThatEndsEarlyIsAnError) {
  const std::string whole = encoded();
  const auto rows = [](uint16_t count) { return DataSet().number(0x0028'0010, count).body(); };
  put("a.dcm", std::string(whole).replace(whole.find(rows(35)), rows(35).size(), rows(34)));
  EXPECT_THAT(read_error("a.dcm"), HasSubstr("41 x 35"));
  if (GetParam() != Syntax::JPEG2000Lossless) {
    put("a.dcm", std::string(whole).replace(whole.size() - 500, 2, "\xff\xd9"));
    EXPECT_THAT(read_error("a.dcm"), HasSubstr("frame 3"));
  }
}

INSTANTIATE_TEST_SUITE_P(Lossless, DicomJpeg,
                         testing::Values(Syntax::JPEGLosslessProcess14_1, Syntax::JPEGLSLossless,
                                         Syntax::JPEG2000Lossless));
INSTANTIATE_TEST_SUITE_P(Lossless, DicomSyntax,
                         testing::Values(Syntax::ImplicitVRLittleEndian,
                                         Syntax::ExplicitVRBigEndian,
                                         Syntax::DeflatedExplicitVRLittleEndian,
                                         Syntax::RLELossless, Syntax::JPEGLosslessProcess14_1,
                                         Syntax::JPEGLSLossless, Syntax::JPEG2000Lossless));

}  // namespace
}  // namespace formats
