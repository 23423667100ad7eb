// Folders of DICOM files.
#include "../zarr/format_calls.hpp"
#include "data_set.hpp"

namespace formats {
namespace {

using testing::AllOf;

class DicomSeries : public DicomTest {
 protected:
  /// The names descend as the slices ascend, and each slice starts with 10 times its number.
  void add_slices(const std::vector<double>& heights) const {
    for (size_t index = 0; index < heights.size(); ++index) {
      add("IM" + std::to_string(9 - index), DataSet::slice(heights[index], 10 * index));
    }
  }
};

TEST_F(DicomSeries, SlicesAscendAlongTheNormalWithTheirOwnRescale) {
  add("a", DataSet::slice(0, 10).facing(R"(0\1\0\1\0\0)").rescale("2", "1"));
  add("b", DataSet::slice(5, 20).facing(R"(0\1\0\1\0\0)").rescale("0.5", "0"));
  add("c", DataSet::slice(2.5, 30).facing(R"(0\1\0\1\0\0)"));
  const Image image = read("scan");
  EXPECT_THAT(corners(image), ElementsAre(10, 30, 21));
  EXPECT_THAT(image.info().geometry.origin, ElementsAre(1, 2, 5));
  EXPECT_THAT(image.info().geometry.spacing, ElementsAre(0.25, 0.5, 2.5));
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(DicomSeries, TiltIsAShearAndRoundingIsNot) {
  add_slices({0, 0.63, 1.25, 1.88});
  EXPECT_THAT(corners(read("scan")), ElementsAre(0, 10, 20, 30));
  EXPECT_THAT(warnings, IsEmpty());
  for (int index = 0; index < 3; ++index) {
    put("tilt/" + std::to_string(index),
        DataSet::slice(index, index).facing(R"(1\0\0\0\0.8\-0.6)").file());
  }
  EXPECT_THAT(read("tilt").info().geometry.direction,
              Pointwise(DoubleNear(1e-9), {1.0, 0.0, 0.0, 0.0, 0.8, 0.0, 0.0, -0.6, 1.0}));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("sheared")));
  add("IM8", DataSet::slice(0, 10).at(R"(9\2\0.63)"));
  EXPECT_THAT(read_error("scan"), HasSubstr("one line: IM8"));
}

TEST_F(DicomSeries, UnevenGapsAreListedOrResampled) {
  add_slices({0, 1.5, 3, 9});
  EXPECT_THAT(read_error("scan"), AllOf(HasSubstr("1.5 mm x 2"), HasSubstr("6 mm after IM7"),
                                        HasSubstr("#gaps=resample")));
  const Image image = read("scan#gaps=resample");
  EXPECT_THAT(corners(image), ElementsAre(0, 10, 20, 22.5, 25, 27.5, 30));
  EXPECT_EQ(image.info().geometry.spacing[2], 1.5);
}

TEST_F(DicomSeries, EchoesAreChannelsAndRepeatsAreTime) {
  for (int index = 0; index < 12; ++index) {
    add(std::to_string(index * 5 % 12),
        DataSet::slice(index % 2, index)
            .set(0x0018'0081, "DS", index / 2 % 2 == 0 ? "9" : "30")
            .set(0x0008'0022, "DA", index < 4 ? "20200131" : "20200201")
            .set(0x0008'0032, "TM", std::array{"235958.5", "000001", "000003.50"}.at(index / 4)));
  }
  const Image image = read("scan");
  EXPECT_THAT(image.info().shape, ElementsAre(3, 2, 2, 2, 3));
  EXPECT_THAT(corners(image), ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11));
  EXPECT_EQ(image.info().geometry.time_step, 2.5);

  FormatCalls calls("dicom");
  const FormatCalls::Reader reader = calls.open(folder / "scan");
  for (const vx_region& tile : tiles_of(calls.info, {2, 1, 1, 1, 2})) {
    EXPECT_EQ(calls.read(reader, tile), part_of(image.data(), calls.info, tile));
  }
  EXPECT_EQ(calls.companions(reader).size(), 12);

  std::filesystem::remove(folder / "scan/7");
  EXPECT_THAT(read_error("scan"), HasSubstr("repeat unevenly"));
}

TEST_F(DicomSeries, SeveralSeriesAreListedAndChosen) {
  add_slices({0, 1});
  add("other", DataSet::slice(0, 77).series("12",
                                            "Sch\xe4"
                                            "del"));
  EXPECT_THAT(read_error("scan"), AllOf(HasSubstr("series 1 \"Head\": CT, 2 files"),
                                        HasSubstr("series 12 \"Schädel\""), HasSubstr("#series=")));
  EXPECT_THAT(corners(read("scan#series=12")), ElementsAre(77));
  EXPECT_THAT(corners(read("scan#series=1.2.9.12")), ElementsAre(77));
  EXPECT_THAT(corners(read("scan#series=head")), ElementsAre(0, 10));
  EXPECT_THAT(read_error("scan#series=3"), HasSubstr("no series '3'"));
  add("third", DataSet::slice(0, 88).series("13", "Head"));
  EXPECT_THAT(read_error("scan#series=Head"), HasSubstr("fits 2 series"));
}

TEST_F(DicomSeries, StrayFilesArePassedOver) {
  add_slices({0, 1});
  put("scan/README", "Not a slice.");
  put("scan/notes1.txt", "");
  put("scan/._IM9.dcm", "A resource fork.");
  add("report",
      DataSet().set(0x0008'0016, "UI", "1.2.840.10008.5.1.4.1.1.88.11").series("5", "SR"));
  EXPECT_THAT(corners(read("scan")), ElementsAre(0, 10));
  EXPECT_THAT(warnings, IsEmpty());
  put("scan/IM9 (copy)", bytes_of("scan/IM9"));
  EXPECT_THAT(corners(read("scan")), ElementsAre(0, 10));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("IM9 (copy)")));
  put("DICOMDIR", DataSet().set(0x0004'1130, "CS", "DISC").file());
  EXPECT_THAT(corners(read(".")), ElementsAre(0, 10));
}

TEST_F(DicomSeries, LocalizersAreLeftOutAndOtherStacksAreOffered) {
  add_slices({0, 1, 2});
  add("marked", DataSet::slice(9, 50).set(0x0008'0008, "CS", R"(ORIGINAL\PRIMARY\LOCALIZER)"));
  add("across", DataSet::slice(1, 60).facing(R"(0\1\0\0\0\-1)"));
  EXPECT_THAT(corners(read("scan")), ElementsAre(0, 10, 20));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("across, marked")));
  add("across too", DataSet::slice(1, 70).at(R"(0\2\1)").facing(R"(0\1\0\0\0\-1)"));
  EXPECT_THAT(read_error("scan"), HasSubstr("#stack="));
  EXPECT_THAT(corners(read("scan#stack=2")), ElementsAre(60, 70));
}

TEST_F(DicomSeries, ADamagedLastSliceIsNeverDroppedSilently) {
  add_slices({0, 1, 2});
  const std::string whole = bytes_of("scan/IM7");
  for (size_t size = 132; size < whole.size(); size += 13) {
    put("scan/IM7", whole.substr(0, size));
    EXPECT_THAT(read_error("scan#series=1"), HasSubstr("IM7")) << size;
  }
  put("scan/IM7", "");
  EXPECT_THAT(corners(read("scan")), ElementsAre(0, 10));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("IM7")));
  put("scan/last.dcm", "");
  EXPECT_THAT(read_error("scan"), HasSubstr("last.dcm"));
}

TEST_F(DicomSeries, SlicesWithoutPositionsFollowTheirNumbers) {
  add("a", DataSet::image(10).set(0x0020'0013, "IS", "10"));
  add("b", DataSet::image(9).set(0x0020'0013, "IS", "9"));
  EXPECT_THAT(corners(read("scan")), ElementsAre(9, 10));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("no positions")));
}

}  // namespace
}  // namespace formats
