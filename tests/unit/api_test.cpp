// Images, tables and options, as a program sees them.
#include "support/devices.hpp"
#include "support/volume.hpp"

namespace {

using namespace support;
using testing::ElementsAre;
using testing::HasSubstr;
using voxloom::Image;

SUITE_ON_EVERY_DEVICE(Api);

TEST_P(Api, AResultStaysOnItsDeviceAndOutlivesItsContext) {
  std::optional<Image> result;
  std::string id;
  {
    const voxloom::Context own(options());
    id = own.device(GetParam()).id();
    result = std::get<Image>(own.apply("add", {row_of<float>({1, 2})}, {{"value", "1"}}));
  }
  EXPECT_EQ(result->device(), id == "cpu" ? "" : id);
  EXPECT_THAT(values_of<float>(*result), ElementsAre(2, 3));
}

TEST(Image, WrapsMemoryWithoutACopyAndKeepsItsOwner) {
  auto pixels = std::make_shared<std::vector<uint16_t>>(6, 5);
  const std::weak_ptr<void> watch = pixels;
  const void* address = pixels->data();
  std::optional image =
      Image::wrap({PixelType::uint16, {2, 3}}, address, std::exchange(pixels, nullptr));
  EXPECT_EQ(image->data(), address);
  EXPECT_EQ(image->info().axes, "yx");
  EXPECT_FALSE(watch.expired());
  image.reset();
  EXPECT_TRUE(watch.expired());
}

TEST(Image, RefusesWhatIsNoImage) {
  const std::vector<double> pixels(8);
  const auto error_for = [&](const voxloom::ImageInfo& info) {
    return error_of([&] { Image::copy(info, pixels.data()); });
  };
  EXPECT_THAT(error_for({}), HasSubstr("1 to 5 axes"));
  EXPECT_THAT(error_for({.shape = {2, 0}}), HasSubstr("its length along x is 0"));
  EXPECT_THAT(error_for({.shape = {2, 2}, .axes = "xy"}), HasSubstr("in that order"));
  EXPECT_THAT(error_for({.shape = {2}, .geometry = {.spacing = {0, 1, 1}}}),
              HasSubstr("not positive"));
  EXPECT_THAT(error_for({.shape = {2}, .geometry = {.unit = "cm"}}), HasSubstr("unknown unit"));
  EXPECT_THAT(error_of([] { std::ignore = row_of<float>({1}).pixels<double>(); }),
              HasSubstr("holds float32, not float64"));
}

TEST(Image, GridsCombineAcrossUnitsButNotAcrossHalfAVoxel) {
  const voxloom::Context context({.device = "cpu"});
  const Volume ones({2, 3}, 1);
  const Image a = ones.image(PixelType::uint8, {.spacing = {2, 2, 1}, .unit = "um"});
  const Image same = ones.image(PixelType::uint8, {.spacing = {0.002, 0.002, 1}, .unit = "mm"});
  const Image shifted =
      ones.image(PixelType::uint8, {.spacing = {2, 2, 1}, .origin = {1.25, 0, 0}, .unit = "um"});
  EXPECT_TRUE(agrees(std::get<Image>(context.apply("add", {a, same})), Volume({2, 3}, 2)));
  EXPECT_THAT(error_of([&] { std::ignore = context.apply("add", {a, shifted}); }),
              HasSubstr("origin (1.25, 0, 0)"));
}

TEST(Table, ChecksItsColumns) {
  using voxloom::Table;
  const Table table({{"size", Table::Numbers{1, 2}}, {"well", Table::Texts{"A", "B"}}});
  EXPECT_EQ(table.row_count(), 2);
  EXPECT_THAT(error_of([&] { std::ignore = table.numbers("sise"); }),
              HasSubstr("did you mean 'size'?"));
  EXPECT_THAT(error_of([&] { std::ignore = table.numbers("well"); }),
              HasSubstr("does not hold numbers"));
  EXPECT_THAT(error_of([] { Table({{"a", Table::Numbers{1}}, {"b", Table::Numbers{}}}); }),
              HasSubstr("has 0 rows"));
}

TEST(Options, SizesAreInPowersOf1024) {
  EXPECT_EQ(voxloom::parse_size("64M"), 64 << 20);
  EXPECT_EQ(voxloom::parse_size("1.5 GiB"), 3 << 29);
  EXPECT_EQ(voxloom::parse_size("100000"), 100000);
  for (const char* wrong : {"", "M", "-1G", "0", "2 cats"}) {
    EXPECT_THAT(error_of([&] { voxloom::parse_size(wrong); }), HasSubstr("is no size")) << wrong;
  }
}

}  // namespace
