#include "cases.hpp"

namespace conformance {
namespace {

SUITE_ON_EVERY_DEVICE(Pointwise);

using Binary = std::pair<const char*, double (*)(double, double)>;
using Unary = std::pair<const char*, double (*)(double)>;

Volume combined(const Volume& a, const Volume& b, double (*function)(double, double)) {
  return a.mapped([&](auto... at) { return function(a.at(at...), b.at(at...)); });
}

TEST_P(Pointwise, ArithmeticTakesAnImageOrAValueAndGivesAFloat) {
  const std::vector<Binary> operations = {
      {"add", [](double a, double b) { return a + b; }},
      {"subtract", [](double a, double b) { return a - b; }},
      {"multiply", [](double a, double b) { return a * b; }},
      {"divide", [](double a, double b) { return a / b; }},
      {"power", [](double a, double b) { return std::pow(a, b); }}};
  for (const PixelType type : arithmetic_types(context(), GetParam(), {PixelType::uint8})) {
    for (const Shape& shape : odd_shapes()) {
      const Image a = noise(shape, 1, 127).image(type);
      const Image b = noise(shape, 1, 3, 2).image(type);
      for (const auto& [name, function] : operations) {
        SCOPED_TRACE(described(name, to_string(type)));
        const Image result = apply(name, {a, b});
        EXPECT_EQ(result.info().type, real_type(type));
        EXPECT_TRUE(agrees(result, combined(Volume(a), Volume(b), function), tolerance_for(type)));
        EXPECT_TRUE(agrees(apply(name, {a}, {{"value", "2.5"}}),
                           combined(Volume(a), Volume(shape, 2.5), function), tolerance_for(type)));
      }
    }
  }
}

TEST_P(Pointwise, ArithmeticNeedsExactlyOneSecondOperand) {
  const Image a = row_of<float>({1, 2});
  EXPECT_THAT(error_of([&] { apply("add", {a}); }), HasSubstr("value"));
  EXPECT_THAT(error_of([&] { apply("add", {a, a}, {{"value", "1"}}); }), HasSubstr("value"));
}

TEST_P(Pointwise, FunctionsOfOneImage) {
  const std::vector<Unary> operations = {{"abs", [](double a) { return std::abs(a); }},
                                         {"sqrt", [](double a) { return std::sqrt(a); }},
                                         {"exp", [](double a) { return std::exp(a); }},
                                         {"log", [](double a) { return std::log(a); }},
                                         {"round", [](double a) { return std::nearbyint(a); }},
                                         {"not", [](double a) { return a == 0 ? 1.0 : 0.0; }}};
  for (const PixelType type : arithmetic_types(context(), GetParam(), {PixelType::float32})) {
    Volume values = noise({7, 13, 23}, -5, 5);
    std::ranges::copy(std::array{0.0, 0.5, 1.5, 2.5, -2.5}, values.values.begin());
    const Image image = values.image(type);
    const Volume stored(image);
    for (const Unary& operation : operations) {
      const Volume expected =
          stored.mapped([&](auto... at) { return operation.second(stored.at(at...)); });
      EXPECT_TRUE(agrees(apply(operation.first, {image}), expected, tolerance_for(type)))
          << described(operation.first, to_string(type));
    }
  }
}

TEST_P(Pointwise, NothingWraps) {
  EXPECT_THAT(Volume(apply("abs", {row_of<int8_t>({-128, 127})})).values, ElementsAre(128, 127));
  const Image bytes = row_of<uint8_t>({200, 3});
  EXPECT_THAT(Volume(apply("subtract", {bytes}, {{"value", "100"}})).values, ElementsAre(100, -97));
  const Image floats = row_of<float>({-3, 0.5, 1.5, 300, NAN});
  EXPECT_THAT(values_of<uint8_t>(apply("cast", {floats}, {{"type", "uint8"}})),
              ElementsAre(0, 0, 2, 255, 0));
}

TEST_P(Pointwise, SelectionsAreExactAndKeepTheType) {
  for (const PixelType type : exact_types(context(), GetParam(), {PixelType::int64})) {
    SCOPED_TRACE(to_string(type));
    const Shape shape = {19, 41};
    const Image a = random_image(shape, type);
    const Image b = random_image(shape, type, 2);
    const Image set = noise(shape, -1, 1, 3).image(PixelType::int8);
    const Volume first(a);
    const Volume second(b);
    const Volume mask(set);
    const auto expect = [&](const Image& result, const auto& value) {
      EXPECT_TRUE(identical(result, first.mapped(value).image(type)));
    };
    expect(apply("minimum", {a, b}),
           [&](auto... at) { return std::min(first.at(at...), second.at(at...)); });
    expect(apply("maximum", {a, b}),
           [&](auto... at) { return std::max(first.at(at...), second.at(at...)); });
    expect(apply("where", {set, a, b}),
           [&](auto... at) { return (mask.at(at...) != 0 ? first : second).at(at...); });
    expect(apply("mask", {a, set}, {{"outside", "7"}}),
           [&](auto... at) { return mask.at(at...) != 0 ? first.at(at...) : 7; });
    expect(apply("clamp", {a}, {{"min", "5"}, {"max", "100"}}),
           [&](auto... at) { return std::clamp(first.at(at...), 5.0, 100.0); });
    expect(apply("clamp", {a}, {{"min", "5"}}),
           [&](auto... at) { return std::max(first.at(at...), 5.0); });
    EXPECT_TRUE(identical(apply("replace_nan", {a}), a));
  }
}

TEST_P(Pointwise, ThresholdIsInclusiveAndExact) {
  const auto mask_of = [](const Image& image, const voxloom::Parameters& bounds) {
    return values_of<uint8_t>(apply("threshold", {image}, bounds));
  };
  const Image small = row_of<uint8_t>({0, 2, 3, 5, 6, 255});
  EXPECT_THAT(mask_of(small, {{"lower", "3"}, {"upper", "5"}}), ElementsAre(0, 0, 1, 1, 0, 0));
  EXPECT_THAT(mask_of(small, {{"lower", "2.5"}, {"upper", "900"}}), ElementsAre(0, 0, 1, 1, 1, 1));
  const int64_t large = (int64_t{1} << 60) + 1;
  EXPECT_THAT(mask_of(row_of<int64_t>({large - 1, large}), {{"lower", std::to_string(large)}}),
              ElementsAre(0, 1));
  EXPECT_THAT(mask_of(row_of<float>({NAN, -INFINITY, INFINITY}), {}), ElementsAre(0, 1, 1));
  EXPECT_THAT(error_of([&] { mask_of(small, {{"lower", "2"}, {"upper", "1"}}); }),
              HasSubstr("`lower` must not be above"));
}

TEST_P(Pointwise, LogicTakesAnyValueButZeroAsSet) {
  const std::vector images = {row_of<float>({0, 0, -0.25, 2}), row_of<uint16_t>({0, 256, 0, 1})};
  EXPECT_THAT(values_of<uint8_t>(apply("and", images)), ElementsAre(0, 0, 0, 1));
  EXPECT_THAT(values_of<uint8_t>(apply("or", images)), ElementsAre(0, 1, 1, 1));
  EXPECT_THAT(values_of<uint8_t>(apply("xor", images)), ElementsAre(0, 1, 1, 0));
}

TEST_P(Pointwise, ReplaceNanLeavesInfinities) {
  const Image image = row_of<float>({NAN, INFINITY, 2});
  EXPECT_THAT(values_of<float>(apply("replace_nan", {image}, {{"value", "0.1"}})),
              ElementsAre(0.1F, INFINITY, 2));
}

TEST_P(Pointwise, AMissingChannelAxisBroadcastsAndOtherGridsAreRefused) {
  const Volume channels = noise({3, 2, 5, 7}, 0, 99);
  const Image a = channels.image(PixelType::uint8);
  const Image b = noise({2, 5, 7}, 0, 99, 2).image(PixelType::uint8);
  Volume expected(a);
  const Volume addend(b);
  for (size_t index = 0; index < expected.values.size(); ++index) {
    expected.values[index] += addend.values[index % addend.values.size()];
  }
  EXPECT_TRUE(agrees(apply("add", {b, a}), expected));
  const Image coarse = addend.image(PixelType::uint8, {.spacing = {2, 1, 1}});
  EXPECT_THAT(error_of([&] { apply("add", {b, coarse}); }), HasSubstr("grid"));
}

}  // namespace
}  // namespace conformance
