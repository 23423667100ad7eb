#include "cases.hpp"

namespace conformance {
namespace {

SUITE_ON_EVERY_DEVICE(Otsu);

/// The centre of the bin after which a split gives the classes the greatest variance between them.
double otsu_level(std::vector<double> values, bool bin_for_each_value) {
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  const auto [low, high] = std::ranges::minmax(values);
  const double width = bin_for_each_value ? 1 : (high - low) / 256;
  const double start = bin_for_each_value ? low - 0.5 : low;
  std::map<double, double> counts;
  for (const double value : values) {
    const double bin = std::floor((value - start) / width);
    ++counts[start + (std::min(bin, bin_for_each_value ? bin : 255) + 0.5) * width];
  }
  double best = high;
  double most = 0;
  for (const auto& [level, ignored] : counts) {
    std::array<double, 2> voxels{};
    std::array<double, 2> sums{};
    for (const auto& [centre, count] : counts) {
      voxels[centre > level ? 1 : 0] += count;
      sums[centre > level ? 1 : 0] += count * centre;
    }
    const double between =
        voxels[0] * voxels[1] * std::pow(sums[0] / voxels[0] - sums[1] / voxels[1], 2);
    if (between > most) {
      most = between;
      best = level;
    }
  }
  return best;
}

void expect_otsu(const voxloom::Context& context, const Image& image) {
  SCOPED_TRACE(to_string(image.info().type));
  const Volume values(image);
  const double level = otsu_level(values.values, image.info().type <= PixelType::int16);
  const Volume expected = values.mapped([&](auto... at) { return values.at(at...) > level; });
  EXPECT_TRUE(identical(std::get<Image>(context.apply("threshold_otsu", {image})),
                        expected.image(PixelType::uint8)));
}

/// Skewed, so that the level is not simply the middle.
Volume skewed(const Shape& shape, double low, double high, uint32_t seed = 1) {
  Volume values = noise(shape, 0, 1, seed);
  for (double& value : values.values) {
    value = low + (high - low) * value * value;
  }
  return values;
}

TEST_P(Otsu, EachType) {
  for (const PixelType type :
       exact_types(context(), GetParam(),
                   {PixelType::uint8, PixelType::int16, PixelType::float32, PixelType::uint32,
                    PixelType::int64, PixelType::float64})) {
    for (const Shape& shape : odd_shapes()) {
      expect_otsu(context(), random_image(shape, type));
      expect_otsu(context(), skewed(shape, 3, 120).image(type));
    }
  }
}

TEST_P(Otsu, RangesAroundThatOfTheSharedHistogram) {
  for (const double range : {4095, 4096, 4097, 60'000}) {
    Volume values = skewed({3, 29, 53}, -30'000, range - 30'001);
    values.values.front() = -30'000;
    values.values.back() = range - 30'001;
    expect_otsu(context(), values.image(PixelType::int16));
  }
}

TEST_P(Otsu, ManyVoxelsInFewBins) {
  expect_otsu(context(), skewed({37, 101, 131}, 0, 9).image(PixelType::uint8));
}

TEST_P(Otsu, AConstantImageHasNoForeground) {
  for (const PixelType type : {PixelType::uint8, PixelType::float32, PixelType::uint32}) {
    EXPECT_TRUE(agrees(apply("threshold_otsu", {Volume({5, 7}, 9).image(type)}), Volume({5, 7})));
  }
  const Image unknown = Volume({5, 7}, not_a_number).image(PixelType::float32);
  EXPECT_TRUE(agrees(apply("threshold_otsu", {unknown}), Volume({5, 7})));
}

TEST_P(Otsu, TheHistogramSkipsNanAndInfinities) {
  Volume values = skewed({19, 41}, -5, 20);
  std::ranges::copy(std::array{not_a_number, infinity, -infinity}, values.values.begin() + 100);
  expect_otsu(context(), values.image(PixelType::float32));
}

TEST_P(Otsu, EachChannelHasItsOwnLevel) {
  Volume channels({2, 1, 1, 4});
  channels.values = {1, 2, 11, 12, 200, 101, 102, 199};
  EXPECT_THAT(values_of<uint8_t>(apply("threshold_otsu", {channels.image(PixelType::uint8)})),
              ElementsAre(0, 0, 1, 1, 1, 0, 0, 1));
}

}  // namespace
}  // namespace conformance
