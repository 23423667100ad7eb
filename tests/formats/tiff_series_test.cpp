// TIFF files with several images or levels, images in several files, and tifffile's arrays.
#include "tiff_files.hpp"

namespace formats {
namespace {

using testing::AllOf;

const Recipe plain;

std::string in_file(int z, const std::string& name, const std::string& identifier) {
  return "<TiffData IFD='0' FirstZ='" + std::to_string(z) + "'><UUID FileName='" + name + "'>" +
         identifier + "</UUID></TiffData>";
}

std::string with_identifier(std::string description, const std::string& identifier) {
  return description.replace(description.find("<OME>"), 5, "<OME UUID='" + identifier + "'>");
}

std::string pointer_to(const std::string& name) {
  return "<OME><BinaryOnly MetadataFile='" + name + "'/></OME>";
}

class OmeSet : public Tiff {
 protected:
  void make_set(const std::string& first, const std::string& others) const {
    make({.description = with_identifier(first, "A")}, "a.ome.tif");
    make({.description = with_identifier(others, "B"), .first_page = 1}, "b.ome.tif");
    make({.description = with_identifier(others, "C"), .first_page = 2}, "c.npy");
  }

  const std::string description =
      ome(R"(DimensionOrder="XYZCT" SizeZ="3")",
          in_file(2, "a.ome.tif", "A") + in_file(0, "b.ome.tif", "B") + in_file(1, "c.npy", "C"));
};

TEST_F(OmeSet, IsReadFromAnyOfItsFiles) {
  put("set.companion.ome", description);
  for (const auto& [first, others] :
       {std::pair(description, description),
        {description, pointer_to("a.ome.tif")},
        {pointer_to("set.companion.ome"), pointer_to("set.companion.ome")}}) {
    make_set(first, others);
    for (const char* name : {"a.ome.tif", "b.ome.tif", "set.companion.ome"}) {
      expect_pages(read(name), plain, {1, 2, 0});
    }
  }
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(OmeSet, KnowsARenamedFileByItsIdentifier) {
  make_set(description, description);
  std::filesystem::rename(folder / "b.ome.tif", folder / "renamed.tif");
  expect_pages(read("renamed.tif"), plain, {1, 2, 0});
}

TEST_F(OmeSet, NamesFilesThatAreMissingDamagedOrForeign) {
  make_set(description, pointer_to("gone.ome.tif"));
  EXPECT_THAT(read_error("b.ome.tif"), HasSubstr("lacks gone.ome.tif"));
  make({.description = with_identifier(description, "other")}, "b.ome.tif");
  EXPECT_THAT(read_error("a.ome.tif"), HasSubstr("b.ome.tif belongs to another set"));
  put("b.ome.tif", "");
  EXPECT_THAT(read_error("a.ome.tif"), HasSubstr("b.ome.tif: it is empty"));
  std::filesystem::remove(folder / "b.ome.tif");
  std::filesystem::remove(folder / "c.npy");
  EXPECT_THAT(read_error("a.ome.tif"), HasSubstr("lacks b.ome.tif, c.npy"));
}

TEST_F(OmeSet, NoOutputReplacesOneOfItsFiles) {
  make_set(description, description);
  EXPECT_THAT(support::error_of([&] { context.convert(folder / "a.ome.tif", folder / "c.npy"); }),
              HasSubstr("overwrite"));
  expect_pages(read("a.ome.tif"), plain, {1, 2, 0});
}

TEST_F(OmeSet, NamesCannotLeadOutsideTheFolder) {
  make_set(description, description);
  for (const std::string& name : {std::string("../a.ome.tif"), (folder / "a.ome.tif").string()}) {
    put("in/a.companion.ome", ome(R"(DimensionOrder="XYZCT")", in_file(0, name, "A")));
    EXPECT_THAT(read_error("in/a.companion.ome"), HasSubstr("outside its folder"));
    EXPECT_THAT(read_error(make({.description = pointer_to(name)}, "in/b.tif")),
                HasSubstr("outside its folder"));
  }
}

TEST_F(Tiff, SeriesChoosesAnOmeImage) {
  const std::string start = R"(<Image><Pixels SizeX="37" SizeY="21" DimensionOrder="XYZCT" )";
  make({.pages = 3,
        .description = "<OME>" + start + R"(><TiffData IFD="0"/></Pixels></Image>)" + start +
                       R"(SizeT="2"><TiffData IFD="1" PlaneCount="2"/></Pixels></Image></OME>)"});
  const Image second = read("a.tif#series=1");
  EXPECT_EQ(second.info().axes, "tyx");
  expect_pages(second, plain, {1, 2});
  EXPECT_THAT(warnings, IsEmpty());
  expect_pages(read("a.tif"), plain, {0});
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("#series=0 to 1")));
  EXPECT_THAT([&] { std::ignore = read("a.tif#series=2"); },
              testing::ThrowsMessage<voxloom::Error>(HasSubstr("from 0 to 1")));
}

TEST_F(Tiff, SeriesChoosesAmongPagesOfDifferentSizes) {
  EXPECT_THAT(read(make({.pages = 2, .small_page = 0}) + "#series=1").info().shape,
              ElementsAre(1, 1));
}

TEST_F(Tiff, ALevelCoversTheSameSpace) {
  make({.pages = 2,
        .description =
            ome(R"(DimensionOrder="XYZCT" SizeC="2" PhysicalSizeX="3" PhysicalSizeY="5")"),
        .pyramid = true});
  const Image half = read("a.tif#level=1");
  EXPECT_THAT(half.info().shape, ElementsAre(2, 11, 19));
  EXPECT_THAT(half.info().geometry.spacing, ElementsAre(6, 10, 1));
  EXPECT_THAT(half.info().geometry.origin, ElementsAre(1.5, 2.5, 0));
  EXPECT_EQ(values_of<uint8_t>(half).back(), 1);
  expect_pages(read("a.tif#level=0"), plain, {0, 1});
  EXPECT_THAT([&] { std::ignore = read("a.tif#level=2"); },
              testing::ThrowsMessage<voxloom::Error>(HasSubstr("from 0 to 1")));
  EXPECT_THAT(values_of<uint8_t>(read(make({.half_after = true}) + "#level=1")),
              AllOf(testing::SizeIs(11 * 19), testing::Each(9)));
}

// The array has the lengths 2, 3, 21 and 37, and the pages cut it alike whatever they are named.
TEST_F(Tiff, AnArraysAxesMayComeInAnyOrder) {
  const std::array<int64_t, 4> lengths = {2, 3, height, width};
  std::string letters = "CXYZ";
  do {
    const Image image = read(make(
        {.pages = 6, .description = R"({"shape": [2, 3, 21, 37], "axes": ")" + letters + "\"}"}));
    ASSERT_EQ(image.info().axes, "czyx") << letters;
    std::vector<uint8_t> expected(6 * width * height);
    for (size_t index = 0; index < expected.size(); ++index) {
      const std::array<int64_t, 4> at = {int64_t(index) / (3 * height * width),
                                         int64_t(index) / (height * width) % 3,
                                         int64_t(index) / width % height, int64_t(index) % width};
      int64_t place = 0;
      for (const char letter : {'C', 'Z', 'Y', 'X'}) {
        place = place * lengths.at(letters.find(letter)) + at.at(letters.find(letter));
      }
      expected[place] = value_at(plain, at[3], at[2], 0, 3 * at[0] + at[1]);
    }
    EXPECT_EQ(values_of<uint8_t>(image), expected) << letters;
  } while (std::ranges::next_permutation(letters).found);
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Tiff, AnArraysSamplesMayBeAnyAxis) {
  const Recipe recipe = {.samples = 3,
                         .photometric = PHOTOMETRIC_RGB,
                         .planar = true,
                         .description = R"({"shape": [3, 21, 37], "axes": "TYX"})"};
  const Image image = read(make(recipe));
  EXPECT_EQ(image.info().axes, "tyx");
  EXPECT_FALSE(image.info().color);
  expect_pages(image, recipe, {0});
  EXPECT_THAT(read(make({.pages = 2,
                         .samples = 3,
                         .description = R"({"shape": [2, 21, 37, 3], "axes": "CYXS"})"}))
                  .info()
                  .shape,
              ElementsAre(6, height, width));
}

TEST_F(Tiff, UnnamedAxesAreZ) {
  EXPECT_EQ(read(make({.pages = 4, .description = R"({"shape": [21, 37]})", .repeated = true}))
                .info()
                .axes,
            "zyx");
  EXPECT_EQ(read(make({.pages = 6, .description = R"({"shape": [3, 2, 21, 37], "axes": "QCYX"})"}))
                .info()
                .axes,
            "czyx");
  EXPECT_THAT(warnings, IsEmpty());
  EXPECT_THAT(read(make({.pages = 6, .description = R"({"shape": [3, 2, 21, 37]})"})).info().shape,
              ElementsAre(6, height, width));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("as part of z")));
}

TEST_F(Tiff, AnArrayThatDoesNotFitItsPagesIsReported) {
  const std::string channels = R"({"shape": [3, 21, 37], "axes": "CYX"})";
  EXPECT_THAT(read_error(make({.pages = 2, .description = channels})),
              HasSubstr("promises 3 pages"));
  EXPECT_EQ(read(make({.pages = 6, .description = channels})).info().axes, "cyx");
  EXPECT_EQ(read(make({.description = R"({"shape": [5, 5]})"})).info().axes, "yx");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("3 of its 6 pages"), HasSubstr("another array")));
}

}  // namespace
}  // namespace formats
