#include "cases.hpp"

namespace conformance {
namespace {

SUITE_ON_EVERY_DEVICE(Label);
SUITE_ON_EVERY_DEVICE(Distance);

using Place = std::array<int64_t, 3>;

Volume random_mask(const Shape& shape, double density) {
  const Volume draws = noise(shape, 0, 1);
  return draws.mapped([&](auto... at) { return draws.at(at...) < density; });
}

/// Neighbours differ along at most `reach` axes.
Volume flood_filled(const Volume& mask, int reach) {
  Volume labels(mask.shape);
  double count = 0;
  return mask.mapped([&](int64_t x, int64_t y, int64_t z) {
    if (mask.at(x, y, z) == 0 || labels.at(x, y, z) != 0) {
      return labels.at(x, y, z);
    }
    labels.voxel(x, y, z) = ++count;
    for (std::vector<Place> open = {{x, y, z}}; !open.empty();) {
      const Place from = open.back();
      open.pop_back();
      for (int code = 0; code < 27; ++code) {
        const Place step = {code % 3 - 1, code / 3 % 3 - 1, code / 9 - 1};
        const Place to = {from[0] + step[0], from[1] + step[1], from[2] + step[2]};
        if (3 - std::ranges::count(step, 0) <= reach &&
            mask.at(to[0], to[1], to[2], "constant") != 0 && labels.at(to[0], to[1], to[2]) == 0) {
          labels.voxel(to[0], to[1], to[2]) = count;
          open.push_back(to);
        }
      }
    }
    return count;
  });
}

void expect_labels(const voxloom::Context& context, const Volume& mask,
                   PixelType type = PixelType::uint8) {
  int reach = 0;
  for (const char* connectivity : {"face", "edge", "full"}) {
    const auto result =
        context.apply("label", {mask.image(type)}, {{"connectivity", connectivity}});
    EXPECT_TRUE(
        identical(std::get<Image>(result), flood_filled(mask, ++reach).image(PixelType::uint32)))
        << described(connectivity, to_string(type));
  }
}

TEST_P(Label, NoiseOfEachDensity) {
  for (const double density : {0.0, 0.1, 0.3, 0.6, 0.9, 1.0}) {
    for (const Shape& shape : {Shape{301}, {67, 131}, {13, 19, 71}}) {
      expect_labels(context(), random_mask(shape, density));
    }
  }
}

TEST_P(Label, WidthsAroundAWord) {
  for (const int64_t width : {1, 2, 31, 32, 33, 64, 65}) {
    expect_labels(context(), random_mask({7, 11, width}, 0.3));
    expect_labels(context(), random_mask({43, width}, 0.55));
  }
}

TEST_P(Label, ACheckerboardHasTheMostObjects) {
  expect_labels(context(),
                Volume({21, 67, 133}).mapped([](auto... at) { return (at + ...) % 2 == 0; }));
}

TEST_P(Label, ALongWindingObjectIsOne) {
  const Volume snake = Volume({301, 403}).mapped([](int64_t x, int64_t y, int64_t) {
    return x % 2 == 0 || y == (x % 4 == 1 ? 300 : 0);
  });
  EXPECT_TRUE(agrees(apply("label", {snake.image(PixelType::uint8)}), snake));
}

TEST_P(Label, AnyValueButZeroIsSet) {
  Volume mask = random_mask({19, 41}, 0.5);
  for (const PixelType type : exact_types(context(), GetParam(), {PixelType::int64})) {
    // 2^40 has no low bits, and the narrower types saturate.
    std::ranges::replace(mask.values, 1.0, 0x1p40);
    expect_labels(context(), mask, type);
  }
  EXPECT_THAT(
      values_of<uint32_t>(apply("label", {row_of<float>({0.25, -0.0F, -3, NAN, 0, 1e-30F})})),
      ElementsAre(1, 0, 2, 2, 0, 3));
}

TEST_P(Label, CountsOfNeighboursNameTheSameConnectivities) {
  const Volume plane = random_mask({19, 41}, 0.5);
  const Volume volume = random_mask({7, 13, 23}, 0.2);
  const auto labels = [](const Volume& mask, const char* count) {
    return apply("label", {mask.image(PixelType::uint8)}, {{"connectivity", count}});
  };
  EXPECT_TRUE(agrees(labels(plane, "4"), flood_filled(plane, 1)));
  EXPECT_TRUE(agrees(labels(plane, "8"), flood_filled(plane, 2)));
  EXPECT_TRUE(agrees(labels(volume, "6"), flood_filled(volume, 1)));
  EXPECT_TRUE(agrees(labels(volume, "18"), flood_filled(volume, 2)));
  EXPECT_TRUE(agrees(labels(volume, "26"), flood_filled(volume, 3)));
  EXPECT_THAT(error_of([&] { labels(volume, "8"); }), HasSubstr("3D"));
}

void expect_distances(const voxloom::Context& context, const Volume& mask,
                      const std::array<double, 3>& spacing = {1, 1, 1}) {
  std::vector<Place> background;
  std::ignore = mask.mapped([&](int64_t x, int64_t y, int64_t z) {
    if (mask.at(x, y, z) == 0) {
      background.push_back({x, y, z});
    }
    return 0;
  });
  const Volume expected = mask.mapped([&](int64_t x, int64_t y, int64_t z) {
    double least = infinity;
    for (const Place& place : background) {
      least = std::min(least, std::hypot((x - place[0]) * spacing[0], (y - place[1]) * spacing[1],
                                         (z - place[2]) * spacing[2]));
    }
    return least;
  });
  const auto result =
      std::get<Image>(context.apply("distance", {mask.image(PixelType::uint8, {spacing})}));
  EXPECT_EQ(result.info().type, PixelType::float32);
  EXPECT_TRUE(agrees(result, expected, 1e-6)) << described(spacing);
}

TEST_P(Distance, IsExactInTheImagesSpacing) {
  for (const Shape& shape : {Shape{137}, {37, 71}, {11, 19, 29}, {9, 1, 31}, {23, 17, 1}}) {
    for (const double density : {0.6, 0.99}) {
      expect_distances(context(), random_mask(shape, density));
      expect_distances(context(), random_mask(shape, density), {0.3, 1.1, 4.7});
    }
  }
}

TEST_P(Distance, IsInfiniteWithoutBackground) {
  for (const Shape& shape : odd_shapes()) {
    expect_distances(context(), Volume(shape, 1));
    expect_distances(context(), Volume(shape, 0));
  }
}

TEST_P(Distance, AlongVeryLongLines) {
  for (const Shape& shape : {Shape{1'000'003}, {3, 12'007}, {12'007, 3}, {12'007, 1, 2}}) {
    Volume mask(shape, 1);
    mask.values[1] = 0;
    mask.values[mask.values.size() / 20] = 0;
    expect_distances(context(), mask);
  }
}

TEST_P(Distance, NearAndFarInNeighbouringLines) {
  for (const Shape& shape : {Shape{211, 173}, {151, 3, 141}}) {
    Volume mask(shape, 1);
    for (const size_t place : {size_t{5}, mask.values.size() / 3, mask.values.size() - 100}) {
      mask.values[place] = 0;
    }
    expect_distances(context(), mask);
    expect_distances(context(), mask, {3.1, 1, 1.2});
  }
}

TEST_P(Distance, SpacingsFarFromOne) {
  expect_distances(context(), random_mask({11, 19, 29}, 0.99), {1e-6, 2e-6, 5e-6});
  expect_distances(context(), random_mask({11, 19, 29}, 0.99), {1e4, 0.01, 300});
}

}  // namespace
}  // namespace conformance
