#include "cases.hpp"

namespace conformance {
namespace {

SUITE_ON_EVERY_DEVICE(RankFilters);

using Offset = std::array<int, 3>;

struct Window {
  Offset radius;
  std::string shape = "box";
  std::string border = "nearest";
};

bool holds(const Window& window, const Offset& offset) {
  double reach = 0;
  for (int axis = 0; axis < 3; ++axis) {
    reach += offset[axis] == 0 ? 0 : std::pow(1.0 * offset[axis] / window.radius[axis], 2);
  }
  return window.shape == "box" ||
         (window.shape == "ball" ? reach <= 1 + 1e-12 : std::ranges::count(offset, 0) >= 2);
}

std::vector<Offset> offsets_of(Window window, size_t rank) {
  std::fill(window.radius.begin() + rank, window.radius.end(), 0);
  std::vector<Offset> offsets;
  for (int z = -window.radius[2]; z <= window.radius[2]; ++z) {
    for (int y = -window.radius[1]; y <= window.radius[1]; ++y) {
      for (int x = -window.radius[0]; x <= window.radius[0]; ++x) {
        if (holds(window, {x, y, z})) {
          offsets.push_back({x, y, z});
        }
      }
    }
  }
  return offsets;
}

Volume filtered(const std::string& operation, const Volume& image, const Window& window) {
  if (operation == "top_hat") {
    const Volume opened = filtered("dilate", filtered("erode", image, window), window);
    return image.mapped([&](auto... at) { return image.at(at...) - opened.at(at...); });
  }
  const std::vector<Offset> offsets = offsets_of(window, image.shape.size());
  const size_t last = offsets.size() - 1;
  const size_t rank = operation == "erode" ? 0 : (operation == "dilate" ? last : last / 2);
  std::vector<double> values(offsets.size());
  return image.mapped([&](int64_t x, int64_t y, int64_t z) {
    std::ranges::transform(offsets, values.begin(), [&](const Offset& offset) {
      return image.at(x + offset[0], y + offset[1], z + offset[2], window.border);
    });
    if (std::ranges::any_of(values, [](double value) { return std::isnan(value); })) {
      return not_a_number;
    }
    std::ranges::nth_element(values, values.begin() + rank);
    return values[rank];
  });
}

void expect_filter(const voxloom::Context& context, const std::string& operation,
                   const Image& image, const Window& window) {
  const voxloom::ImageInfo info = image.info();
  SCOPED_TRACE(
      described(operation, to_string(info.type), window.radius, window.shape, window.border));
  const auto result =
      std::get<Image>(context.apply(operation, {image},
                                    {{"radius", per_axis(window.radius, info.shape.size())},
                                     {"shape", window.shape},
                                     {"border", window.border}}));
  EXPECT_EQ(result.info().type, info.type);
  EXPECT_TRUE(agrees(result, Volume(filtered(operation, Volume(image), window).image(info.type))));
}

constexpr std::array operations = {"median", "erode", "dilate", "top_hat"};

TEST_P(RankFilters, EachShape) {
  for (const char* operation : operations) {
    for (const char* window : {"box", "ball", "cross"}) {
      for (const Shape& shape : odd_shapes()) {
        expect_filter(context(), operation, random_image(shape, PixelType::int16),
                      {{3, 2, 1}, window});
      }
    }
  }
}

TEST_P(RankFilters, EachBorderAlsoWhereTheWindowIsWiderThanTheImage) {
  const std::vector<std::string> all(operations.begin(), operations.end());
  for (const std::string& operation : all_or_few(context(), GetParam(), all, {"erode"})) {
    for (const std::string& border : all_borders()) {
      for (const Shape& shape : {Shape{7, 13, 23}, {1, 2, 2}, {2, 3, 1}}) {
        const Image image = random_image(shape, PixelType::int16);
        expect_filter(context(), operation, image, {{3, 2, 1}, "box", border});
        expect_filter(context(), operation, image, {{3, 0, 2}, "ball", border});
      }
    }
  }
}

TEST_P(RankFilters, EachType) {
  for (const PixelType type :
       exact_types(context(), GetParam(), {PixelType::int64, PixelType::float64})) {
    const Image image = random_image({7, 13, 23}, type);
    expect_filter(context(), "median", image, {{2, 2, 1}, "ball"});
    expect_filter(context(), "top_hat", image, {{2, 1, 0}});
    expect_filter(context(), "dilate", image, {{1, 2, 2}, "cross"});
  }
}

TEST_P(RankFilters, SmallMedians) {
  for (const PixelType type : exact_types(context(), GetParam(), {PixelType::uint8})) {
    for (const Offset& radius : {Offset{1, 1, 0}, {2, 2, 0}, {1, 1, 1}, {0, 0, 0}}) {
      expect_filter(context(), "median", random_image({3, 13, 71}, type),
                    {radius, "box", "reflect"});
    }
  }
}

TEST(RankNetworks, EveryBoxOnTheCpu) {
  const voxloom::Context cpu({.device = "cpu"});
  for (const Offset& radius :
       {Offset{2, 2, 2}, {3, 3, 3}, {0, 3, 1}, {5, 6, 0}, {1, 11, 0}, {4, 0, 7}}) {
    expect_filter(cpu, "median", random_image({19, 21, 35}, PixelType::uint8), {radius});
  }
  expect_filter(cpu, "median", random_image({37, 1100}, PixelType::int16), {{2, 2, 0}});
  expect_filter(cpu, "median", random_image({19, 35, 141}, PixelType::float32), {{1, 1, 1}});
}

TEST_P(RankFilters, IntegersThatADoubleCannotHoldStayExact) {
  constexpr int64_t top = INT64_MAX;
  const Image image = row_of<int64_t>({INT64_MIN, top - 1, INT64_MIN, top - 3, top, top - 2});
  EXPECT_THAT(values_of<int64_t>(apply("median", {image}, {{"radius", "1"}})),
              ElementsAre(INT64_MIN, INT64_MIN, top - 3, top - 3, top - 2, top - 2));
  EXPECT_THAT(values_of<int64_t>(apply("top_hat", {image}, {{"radius", "1"}})),
              ElementsAre(0, top, 0, 0, 2, 0));
}

TEST_P(RankFilters, ANanReachesOnlyTheWindowsThatHoldIt) {
  Volume values = noise({7, 19, 31}, -100, 100);
  values.voxel(12, 9, 3) = not_a_number;
  values.voxel(30, 0, 0) = -not_a_number;
  values.voxel(2, 2, 2) = infinity;
  values.voxel(2, 16, 5) = -infinity;
  for (const char* operation : {"median", "erode", "dilate"}) {
    for (const Window& window : {Window{{1, 1, 0}}, {{2, 2, 1}, "ball"}}) {
      expect_filter(context(), operation, values.image(PixelType::float32), window);
    }
  }
}

TEST_P(RankFilters, ALongBox) {
  for (const Offset& radius : {Offset{70, 0, 0}, {0, 50, 0}, {0, 0, 45}}) {
    expect_filter(context(), "dilate", random_image({5, 61, 157}, PixelType::int16), {radius});
  }
}

TEST_P(RankFilters, AWindowThatTakesSeveralLaunches) {
  const Image image = random_image({11, 17}, PixelType::int16);
  expect_filter(context(), "median", image, {{25, 25, 0}, "ball"});
  expect_filter(context(), "median", image, {{100, 90, 0}, "ball", "mirror"});
  expect_filter(context(), "erode", random_image({331, 1}, PixelType::int16),
                {{150, 70, 0}, "ball"});
}

}  // namespace
}  // namespace conformance
