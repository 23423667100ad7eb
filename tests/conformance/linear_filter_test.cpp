#include "cases.hpp"

namespace conformance {
namespace {

SUITE_ON_EVERY_DEVICE(LinearFilters);

using Sigma = std::array<double, 3>;
using Whole = std::array<int, 3>;

Volume convolved(const Volume& image, int axis, const std::vector<double>& kernel,
                 const std::string& border) {
  return image.mapped([&](int64_t x, int64_t y, int64_t z) {
    double sum = 0;
    for (int64_t tap = 0; tap < std::ssize(kernel); ++tap) {
      std::array place = {x, y, z};
      place[axis] -= tap - std::ssize(kernel) / 2;
      sum += kernel[tap] * image.at(place[0], place[1], place[2], border);
    }
    return sum;
  });
}

std::vector<double> gaussian_kernel(double sigma, int order) {
  const auto radius = static_cast<int>(std::lround(4 * sigma));
  const double variance = sigma * sigma;
  std::vector<double> kernel;
  double total = 0;
  for (int offset = -radius; offset <= radius; ++offset) {
    const double bell = std::exp(-offset * offset / (2 * variance));
    const double slope = offset / variance;
    const std::array derivatives = {1.0, -slope, slope * slope - 1 / variance,
                                    3 * slope / variance - slope * slope * slope};
    kernel.push_back(bell * derivatives.at(order));
    total += bell;
  }
  for (double& weight : kernel) {
    weight /= total;
  }
  return kernel;
}

Volume gaussian(const Image& image, const Sigma& sigma, const std::string& border = "nearest",
                const Whole& order = {}) {
  Volume result(image);
  for (int axis = 0; axis < std::ssize(result.shape); ++axis) {
    if (sigma[axis] > 0) {
      result = convolved(result, axis, gaussian_kernel(sigma[axis], order[axis]), border);
    }
  }
  return result;
}

void expect_gaussian(const voxloom::Context& context, const Image& image, const Sigma& sigma,
                     const std::string& border = "nearest", const Whole& order = {}) {
  const voxloom::ImageInfo info = image.info();
  SCOPED_TRACE(described(to_string(info.type), sigma, border, order));
  const auto result = std::get<Image>(context.apply("gaussian", {image},
                                                    {{"sigma", per_axis(sigma, info.shape.size())},
                                                     {"order", per_axis(order, info.shape.size())},
                                                     {"border", border}}));
  EXPECT_EQ(result.info().type, real_type(info.type));
  EXPECT_TRUE(agrees(result, gaussian(image, sigma, border, order), tolerance_for(info.type)));
}

void expect_mean(const voxloom::Context& context, const Image& image, const Whole& radius,
                 const std::string& border = "nearest") {
  const voxloom::ImageInfo info = image.info();
  SCOPED_TRACE(described(to_string(info.type), radius, border));
  Volume expected(image);
  for (int axis = 0; axis < std::ssize(info.shape); ++axis) {
    const int width = 2 * radius[axis] + 1;
    expected = convolved(expected, axis, std::vector(width, 1.0 / width), border);
  }
  const auto result = std::get<Image>(context.apply(
      "mean", {image}, {{"radius", per_axis(radius, info.shape.size())}, {"border", border}}));
  EXPECT_EQ(result.info().type, real_type(info.type));
  EXPECT_TRUE(agrees(result, expected, tolerance_for(info.type)));
}

Image floats(const Shape& shape) { return random_image(shape, PixelType::float32); }

TEST_P(LinearFilters, GaussianUnderEachBorderAlsoWhereTheWindowIsWiderThanTheImage) {
  for (const std::string& border : all_borders()) {
    for (const Shape& shape : {Shape{19, 41}, {7, 13, 23}, {2, 3, 2}, {3, 1, 5}}) {
      expect_gaussian(context(), floats(shape), {1.2, 1.2, 1.2}, border);
    }
  }
}

TEST_P(LinearFilters, GaussianOfEachType) {
  for (const PixelType type :
       arithmetic_types(context(), GetParam(), {PixelType::int16, PixelType::float64})) {
    for (const Shape& shape : odd_shapes()) {
      expect_gaussian(context(), random_image(shape, type), {1.2, 1.2, 1.2});
    }
  }
}

TEST_P(LinearFilters, GaussianDerivatives) {
  for (const Whole& order :
       all_or_few<Whole>(context(), GetParam(), {{1, 0, 0}, {0, 1, 2}, {2, 3, 1}}, {{2, 3, 1}})) {
    expect_gaussian(context(), floats({7, 13, 23}), {1.2, 1.2, 1.2}, "reflect", order);
  }
}

TEST_P(LinearFilters, GaussianWithASigmaForEachAxis) {
  for (const Sigma& sigma : {Sigma{0.6, 2, 1.2}, {0, 0, 1.2}, {1.2, 0, 0}, {0, 0, 0}}) {
    expect_gaussian(context(), floats({7, 13, 23}), sigma);
  }
}

TEST_P(LinearFilters, GaussianWithAPhysicalSigma) {
  const Volume values = noise({7, 13, 23}, 0, 100);
  const Image image = values.image(PixelType::float32, {.spacing = {2, 0.6, 1}, .unit = "um"});
  const Image result = apply("gaussian", {image}, {{"sigma", "0.0012mm"}});
  EXPECT_TRUE(agrees(result, gaussian(image, {0.6, 2, 1.2}), 1e-4));
  EXPECT_EQ(result.info().geometry.spacing, image.info().geometry.spacing);
  EXPECT_THAT(error_of([] { apply("gaussian", {floats({9})}, {{"sigma", "1mm"}}); }),
              HasSubstr("unit"));
}

TEST_P(LinearFilters, GaussianWithALongWindow) {
  for (const std::string& border :
       all_or_few<std::string>(context(), GetParam(), all_borders(), {"mirror"})) {
    expect_gaussian(context(), floats({11, 23, 131}), {11, 12, 10.5}, border);
    expect_gaussian(context(), floats({211, 53}), {6, 70, 0}, border);
  }
}

TEST_P(LinearFilters, GaussianOfLongAxes) {
  for (const Shape& shape : {Shape{3, 5, 2311}, {3, 1201, 5}, {1103, 3, 5}}) {
    expect_gaussian(context(), floats(shape), {1.2, 1.2, 1.2}, "wrap");
  }
}

TEST_P(LinearFilters, ANanReachesOnlyTheWindowsThatHoldIt) {
  Volume values = noise({17, 29, 43}, 0, 100);
  values.voxel(20, 11, 8) = not_a_number;
  values.voxel(41, 27, 0) = infinity;
  expect_gaussian(context(), values.image(PixelType::float32), {1.2, 1.2, 1.2});
  expect_mean(context(), values.image(PixelType::float32), {2, 1, 3});
}

TEST_P(LinearFilters, MeanUnderEachBorderAndOfEachType) {
  for (const std::string& border :
       all_or_few<std::string>(context(), GetParam(), all_borders(), {"constant"})) {
    for (const PixelType type : arithmetic_types(context(), GetParam(), {PixelType::uint8})) {
      for (const Shape& shape : {Shape{37}, {19, 41}, {7, 13, 23}, {2, 1, 2}}) {
        expect_mean(context(), random_image(shape, type), {2, 1, 3}, border);
      }
    }
  }
}

TEST_P(LinearFilters, MeanWithALongWindow) {
  expect_mean(context(), floats({5, 61, 301}), {90, 45, 0}, "mirror");
}

}  // namespace
}  // namespace conformance
