#include <set>

#include "cases.hpp"

namespace conformance {
namespace {

SUITE_ON_EVERY_DEVICE(Phantom);
SUITE_ON_EVERY_DEVICE(Overlay);

TEST_P(Phantom, HasTheSameBitsOnEveryDeviceAndInTiles) {
  const voxloom::Context tiled({.device = "cpu", .memory = 66'000});
  for (const char* kind : {"nuclei", "ct"}) {
    for (const char* size : {"[77]", "[131, 67]", "[71, 45, 37]"}) {
      const voxloom::Parameters parameters = {{"kind", kind}, {"size", size}, {"seed", "7"}};
      EXPECT_TRUE(identical(apply("phantom", {}, parameters),
                            std::get<Image>(tiled.apply("phantom", {}, parameters))))
          << described(kind, size);
    }
  }
  EXPECT_FALSE(identical(apply("phantom", {}), apply("phantom", {}, {{"seed", "2"}})));
}

TEST_P(Phantom, NucleiNeverTouch) {
  // A nucleus is at most 23 voxels across, and has a cell of 32 to itself.
  for (const char* size : {"[320, 256]", "[128, 96, 64]"}) {
    const Image mask =
        apply("threshold", {apply("phantom", {}, {{"size", size}})}, {{"lower", "1000"}});
    const Image labels = apply("label", {mask}, {{"connectivity", "full"}});
    const auto table = std::get<voxloom::Table>(context().apply("measure", {labels}));
    EXPECT_GT(table.row_count(), 10);
    for (size_t axis = 0; axis < mask.info().shape.size(); ++axis) {
      const auto& first = table.numbers(std::string("bbox_min_") + "xyz"[axis]);
      const auto& last = table.numbers(std::string("bbox_max_") + "xyz"[axis]);
      for (size_t row = 0; row < table.row_count(); ++row) {
        EXPECT_THAT(last[row] - first[row], testing::AllOf(testing::Ge(10), testing::Lt(23)));
        EXPECT_EQ(std::floor((first[row] - 1) / 32), std::floor((last[row] + 1) / 32));
      }
    }
  }
}

TEST_P(Phantom, TheChestIsInHounsfieldUnits) {
  const Image chest = apply("phantom", {}, {{"kind", "ct"}, {"size", "48"}});
  EXPECT_EQ(chest.info().type, PixelType::int16);
  EXPECT_THAT(chest.info().geometry.spacing, ElementsAre(8, 8, 8));
  const Volume units(chest);
  EXPECT_NEAR(units.at(0, 0, 24), -1000, 20);
  EXPECT_NEAR(units.at(15, 23, 24), -800, 20);
  EXPECT_NEAR(units.at(24, 20, 24), 40, 20);
  EXPECT_NEAR(units.at(24, 33, 24), 700, 20);
}

using Colour = std::array<double, 3>;

Colour colour_at(const Volume& picture, int64_t x, int64_t y) {
  return {picture.at(x, y, 0), picture.at(x, y, 1), picture.at(x, y, 2)};
}

/// Two squares that touch, in plane 1 of 3.
Volume squares() {
  return Volume({3, 9, 15}).mapped([](int64_t x, int64_t y, int64_t z) {
    return z == 1 && y >= 2 && y < 7 && x >= 2 && x < 12 ? (x + 3) / 5 : 0;
  });
}

/// From 100 to 151 in plane 1, so that a step of the ramp is 5 levels of grey.
Volume ramp() {
  return Volume({3, 9, 15}).mapped([](int64_t x, int64_t y, int64_t z) {
    return 100 * z + std::min<int64_t>(3 * x + 2 * y, 51);
  });
}

TEST_P(Overlay, OutlinesEachLabelInAColourOfItsOwnOverGrey) {
  const Volume labels = squares();
  const Volume image = ramp();
  const Image result =
      apply("overlay", {labels.image(PixelType::uint32), image.image(PixelType::uint16)});
  EXPECT_TRUE(result.info().color);
  EXPECT_EQ(result.info().axes, "cyx");
  EXPECT_EQ(result.info().type, PixelType::uint8);
  const Volume picture(result);
  std::map<double, std::set<Colour>> outlines;
  for (int64_t y = 0; y < 9; ++y) {
    for (int64_t x = 0; x < 15; ++x) {
      const double label = labels.at(x, y, 1);
      const std::set around = {label, labels.at(x - 1, y, 1), labels.at(x + 1, y, 1),
                               labels.at(x, y - 1, 1), labels.at(x, y + 1, 1)};
      if (label != 0 && around.size() > 1) {
        outlines[label].insert(colour_at(picture, x, y));
      } else {
        EXPECT_THAT(colour_at(picture, x, y), testing::Each(5 * (image.at(x, y, 1) - 100)));
      }
    }
  }
  ASSERT_THAT(outlines, ElementsAre(testing::Pair(1, testing::SizeIs(1)),
                                    testing::Pair(2, testing::SizeIs(1))));
  EXPECT_NE(outlines[1], outlines[2]);
}

TEST_P(Overlay, FillTintsTheInside) {
  const Volume picture(apply("overlay",
                             {squares().image(PixelType::uint32), ramp().image(PixelType::uint16)},
                             {{"style", "fill"}}));
  for (int channel = 0; channel < 3; ++channel) {
    EXPECT_NEAR(picture.at(4, 4, channel), (100 + picture.at(2, 2, channel)) / 2, 0.5);
  }
}

TEST_P(Overlay, ShowsTheChosenPlaneAndNeedsNoImage) {
  const Image labels = squares().image(PixelType::uint32);
  EXPECT_THAT(colour_at(Volume(apply("overlay", {labels})), 4, 4), testing::Each(255));
  EXPECT_TRUE(agrees(apply("overlay", {labels}, {{"plane", "0"}}), Volume({3, 9, 15})));
  EXPECT_THAT(error_of([&] { apply("overlay", {labels}, {{"plane", "3"}}); }),
              HasSubstr("below 3"));
}

TEST_P(Overlay, IsTheSameInTiles) {
  const std::vector inputs = {noise({3, 167, 231}, 0, 1.2).image(PixelType::uint32),
                              random_image({3, 167, 231}, PixelType::uint16)};
  const voxloom::Context tiled({.device = "cpu", .memory = 66'000});
  EXPECT_TRUE(identical(apply("overlay", inputs), std::get<Image>(tiled.apply("overlay", inputs))));
}

}  // namespace
}  // namespace conformance
