#include <numbers>

#include "cases.hpp"

namespace conformance {
namespace {

SUITE_ON_EVERY_DEVICE(Resample);
SUITE_ON_EVERY_DEVICE(SetGeometry);

using Triple = std::array<double, 3>;
using testing::DoubleNear;
using testing::Pointwise;

/// Wide enough that the recursion forgets how it started.
constexpr int64_t margin = 40;

/// Unser's causal and anticausal recursions, for the coefficients of the cubic B-spline.
void prefilter(std::vector<double>& line) {
  constexpr double pole = std::numbers::sqrt3 - 2;
  for (size_t index = 1; index < line.size(); ++index) {
    line[index] += pole * line[index - 1];
  }
  for (size_t index = line.size() - 1; index-- > 0;) {
    line[index] = pole * (line[index + 1] - line[index]);
  }
  for (double& value : line) {
    value *= 6;
  }
}

double sampled(std::vector<double> line, double place, const std::string& interpolation) {
  const auto below = static_cast<size_t>(place);
  const double past = place - std::floor(place);
  if (interpolation == "nearest") {
    return line[below + (past >= 0.5 - 1e-9 ? 1 : 0)];
  }
  if (interpolation == "linear") {
    return std::lerp(line[below], line[below + 1], past);
  }
  prefilter(line);
  const auto inner = [](double apart) { return 4 - 6 * apart * apart + 3 * std::pow(apart, 3); };
  return (std::pow(1 - past, 3) * line[below - 1] + inner(past) * line[below] +
          inner(1 - past) * line[below + 1] + std::pow(past, 3) * line[below + 2]) /
         6;
}

/// `ratios` are the new spacings over the old.
Volume resampled(Volume image, const Triple& ratios, const std::string& interpolation) {
  for (int axis = 0; axis < std::ssize(image.shape); ++axis) {
    Shape shape = image.shape;
    shape.rbegin()[axis] = std::max(std::llrint(image.length(axis) / ratios[axis]), 1LL);
    image = Volume(shape).mapped([&](int64_t x, int64_t y, int64_t z) {
      std::array at = {x, y, z};
      const double place = (at[axis] + 0.5) * ratios[axis] - 0.5;
      std::vector<double> line;
      for (at[axis] = -margin; at[axis] < image.length(axis) + margin; ++at[axis]) {
        line.push_back(image.at(at[0], at[1], at[2]));
      }
      return sampled(line, place + margin, interpolation);
    });
  }
  return image;
}

TEST_P(Resample, EachInterpolationAndType) {
  for (const std::string interpolation : {"nearest", "linear", "cubic"}) {
    const bool exact = interpolation == "nearest";
    for (const PixelType type :
         exact ? exact_types(context(), GetParam(), {PixelType::int64})
               : arithmetic_types(context(), GetParam(), {PixelType::uint8, PixelType::float64})) {
      for (const Shape& shape : {Shape{37}, {19, 41}, {5, 7, 11}, {2, 1, 3}}) {
        for (const Triple& ratios : {Triple{0.7, 1.9, 0.45}, {2, 1, 3}}) {
          SCOPED_TRACE(described(interpolation, to_string(type), ratios));
          const Image image = random_image(shape, type);
          const Image result = apply(
              "resample", {image},
              {{"spacing", per_axis(ratios, shape.size())}, {"interpolation", interpolation}});
          EXPECT_EQ(result.info().type, exact ? type : real_type(type));
          EXPECT_TRUE(agrees(result, resampled(Volume(image), ratios, interpolation),
                             exact ? 0 : tolerance_for(type)));
        }
      }
    }
  }
}

TEST_P(Resample, ToASizeLeavesOtherAxesAlone) {
  const Image image = random_image({7, 13, 23}, PixelType::uint8);
  const Image result = apply("resample", {image}, {{"size", "{x: 50, z: 3}"}});
  EXPECT_TRUE(agrees(result, resampled(Volume(image), {23.0 / 50, 1, 7.0 / 3}, "linear"), 1e-4));
  EXPECT_THAT(result.info().geometry.spacing,
              Pointwise(DoubleNear(1e-12), Triple{23.0 / 50, 1, 7.0 / 3}));
}

TEST_P(Resample, KeepsTheOuterCorner) {
  const voxloom::Geometry grid{{0.5, 2, 3}, {10, 20, 30}, {0, -1, 0, 1, 0, 0, 0, 0, 1}, "mm"};
  const Image image = noise({7, 13, 22}, 0, 99).image(PixelType::uint8, grid);
  const voxloom::ImageInfo info = apply("resample", {image}, {{"spacing", "1mm"}}).info();
  EXPECT_THAT(info.shape, ElementsAre(21, 26, 11));
  EXPECT_THAT(info.geometry.spacing, Pointwise(DoubleNear(1e-12), Triple{1, 1, 1}));
  EXPECT_THAT(info.geometry.origin, Pointwise(DoubleNear(1e-12), Triple{10.5, 20.25, 29}));
  EXPECT_EQ(info.geometry.direction, grid.direction);
  EXPECT_EQ(info.geometry.unit, "mm");
}

TEST_P(Resample, NeedsOnePositiveSpacingOrSize) {
  const Image image = row_of<uint8_t>({1, 2, 3});
  EXPECT_THAT(error_of([&] { apply("resample", {image}); }), HasSubstr("either"));
  EXPECT_THAT(error_of([&] { apply("resample", {image}, {{"spacing", "0"}}); }),
              HasSubstr("positive"));
}

TEST_P(SetGeometry, ChangesNoVoxel) {
  const Image image = random_image({7, 13, 23}, PixelType::int16);
  const Image result = apply("set_geometry", {image},
                             {{"spacing", "[0.5, 2, 3]"},
                              {"origin", "{y: -4}"},
                              {"direction", "[[0, -1, 0], [1, 0, 0], [0, 0, 1]]"},
                              {"unit", "um"}});
  EXPECT_TRUE(identical(result, image));
  const voxloom::Geometry grid = result.info().geometry;
  EXPECT_THAT(grid.spacing, ElementsAre(0.5, 2, 3));
  EXPECT_THAT(grid.origin, ElementsAre(0, -4, 0));
  EXPECT_THAT(grid.direction, ElementsAre(0, -1, 0, 1, 0, 0, 0, 0, 1));
  EXPECT_EQ(grid.unit, "um");
}

TEST_P(SetGeometry, WhatIsLeftOutKeepsItsPhysicalSize) {
  const Image image = Volume({3, 5}).image(
      PixelType::int16, {.spacing = {2, 3, 1}, .origin = {1, 0, 0}, .unit = "mm"});
  const voxloom::Geometry grid =
      apply("set_geometry", {image}, {{"unit", "um"}, {"spacing", "{x: 7}"}}).info().geometry;
  EXPECT_THAT(grid.spacing, Pointwise(DoubleNear(1e-9), Triple{7, 3000, 1}));
  EXPECT_THAT(grid.origin, Pointwise(DoubleNear(1e-9), Triple{1000, 0, 0}));
}

TEST_P(SetGeometry, ReachesTheStepsAfterIt) {
  const std::string steps =
      "[{id: fine, op: distance}, {op: set_geometry, in: a, spacing: 3}, {op: distance},"
      " {id: coarse, op: set_geometry, spacing: 1}, {op: subtract, in: [coarse, fine]}]";
  const auto result = support::run_steps(context(), steps, {{"a", row_of<uint8_t>({0, 1, 1})}});
  EXPECT_THAT(values_of<float>(std::get<Image>(result)), ElementsAre(0, 2, 4));
}

TEST_P(SetGeometry, RefusesGridsThatCannotBe) {
  const auto error_with = [](const char* name, const char* value) {
    return error_of(
        [&] { apply("set_geometry", {Volume({3, 5}).image(PixelType::int16)}, {{name, value}}); });
  };
  EXPECT_THAT(error_with("spacing", "[1, 0]"), HasSubstr("positive"));
  EXPECT_THAT(error_with("direction", "[1, 0, 0]"), HasSubstr("2 rows"));
  EXPECT_THAT(error_with("direction", "[[2, 0], [0, 1]]"), HasSubstr("length 1"));
  EXPECT_THAT(error_with("direction", "[[1, 1], [0, 0]]"), HasSubstr("independent"));
}

}  // namespace
}  // namespace conformance
