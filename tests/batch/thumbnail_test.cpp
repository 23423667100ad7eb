// The pictures of a batch's items.
#include "batch.hpp"

namespace batches {
namespace {

class Thumbnails : public Batch {
 protected:
  /// A bright square from 40 to 80 in the middle plane alone.
  void SetUp() override {
    const auto square = [](int64_t x, int64_t y, int64_t z) {
      return z == 1 && x / 40 == 1 && y / 40 == 1 ? 900.0 : 100.0;
    };
    context_.write(Volume({3, 160, 320}).mapped(square).image(PixelType::uint16),
                   folder_ / "a.npy");
  }

  [[nodiscard]] std::vector<voxloom::Thumbnail> pictures_of(const std::string& outputs) const {
    std::vector<voxloom::Thumbnail> pictures;
    std::ignore = run_file(
        "inputs: {a: a.npy}\nsteps: [{id: mask, op: threshold_otsu}, {id: cells, op: label}, {id: "
        "t, op: measure}]\noutputs: {" +
            outputs + "}",
        {.record = true, .resume = true, .on_thumbnails = [&](size_t, const auto& given) {
           pictures = given;
         }});
    return pictures;
  }

  static void expect_outline(const std::vector<voxloom::Thumbnail>& pictures) {
    ASSERT_EQ(pictures.size(), 1);
    EXPECT_EQ(pictures[0].caption, "cells on a");
    const Volume picture(pictures[0].picture);
    ASSERT_THAT(picture.shape, ElementsAre(3, 160, 320));
    const auto colour = [&](int x) {
      return std::array{picture.at(x, 60, 0), picture.at(x, 60, 1), picture.at(x, 60, 2)};
    };
    EXPECT_THAT(colour(39), ElementsAre(0, 0, 0));
    EXPECT_THAT(colour(40), ElementsAre(0, 229, 255));
    EXPECT_THAT(colour(41), ElementsAre(255, 255, 255));
  }
};

TEST_F(Thumbnails, OutlineLabelsThatNoFileHoldsAlsoInTiles) {
  expect_outline(pictures_of("t: whole.csv"));
  context_ = voxloom::Context({.device = "cpu", .memory = 700'000});
  expect_outline(pictures_of("t: tiled.csv"));
}

TEST_F(Thumbnails, OfASkippedItemComeFromItsFiles) {
  expect_outline(pictures_of("cells: cells.tif"));
  expect_outline(pictures_of("cells: cells.tif"));
}

}  // namespace
}  // namespace batches
