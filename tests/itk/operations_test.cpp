#include <itkCurvatureFlowImageFilter.h>

#include "images.hpp"
#include "support/devices.hpp"
#include "support/volume.hpp"

namespace itk_tests {
namespace {

using support::error_of;
using support::Volume;
using testing::HasSubstr;
using voxloom::PixelType;

voxloom::Value value_of(const std::string& operation, const std::vector<voxloom::Image>& inputs,
                        const voxloom::Parameters& parameters = {}, int threads = 2) {
  return voxloom::Context({.device = "cpu", .threads = threads})
      .apply(operation, inputs, parameters);
}

voxloom::Image image_of(const std::string& operation, const std::vector<voxloom::Image>& inputs,
                        const voxloom::Parameters& parameters = {}, int threads = 2) {
  return std::get<voxloom::Image>(value_of(operation, inputs, parameters, threads));
}

template <unsigned Dimension>
void expect_itks_flow() {
  using Image = itk::Image<float, Dimension>;
  const auto image = placed_image<Image>();
  const auto flow = itk::CurvatureFlowImageFilter<Image, Image>::New();
  flow->SetInput(image);
  flow->SetNumberOfIterations(4);
  flow->SetTimeStep(0.02);
  flow->Update();
  EXPECT_TRUE(support::identical(image_of("curvature_flow", {voxloom::from_itk(image)},
                                          {{"iterations", "4"}, {"time_step", "0.02"}}),
                                 voxloom::from_itk(flow->GetOutput())));
}

TEST(CurvatureFlow, is_itks) {
  expect_itks_flow<2>();
  expect_itks_flow<3>();
}

TEST(CurvatureFlow, is_stable_at_a_fine_spacing) {
  const auto image = support::noise({31, 33}, 0, 100).image(PixelType::uint8, {{0.01, 0.02, 1}});
  const Volume result(image_of("curvature_flow", {image}, {{"iterations", "50"}}));
  EXPECT_THAT(result.values, testing::Each(testing::AllOf(testing::Ge(0), testing::Le(100))));
  EXPECT_THAT(error_of([&] { image_of("curvature_flow", {image}, {{"time_step", "0.05"}}); }),
              HasSubstr("at most 5e-05"));
}

/// Blocks of two tissues, with a border of air.
double tissue(int64_t x, int64_t y, int64_t z) {
  return x < 4 ? 0 : 100 + 100 * static_cast<double>((x / 8 + y / 8 + z / 8) % 2);
}

/// The greatest ratio of the image to the tissue, over the least.
double bias_in(const Volume& image) {
  std::vector<double> ratios = image
                                   .mapped([&](int64_t x, int64_t y, int64_t z) {
                                     return image.at(x, y, z) / tissue(x, y, z);
                                   })
                                   .values;
  std::erase_if(ratios, [](double ratio) { return std::isnan(ratio); });
  return std::ranges::max(ratios) / std::ranges::min(ratios);
}

TEST(N4Bias, removes_a_known_field_whatever_the_threads) {
  for (const support::Shape& shape : {support::Shape{67, 75}, {35, 39, 43}}) {
    const Volume biased = Volume(shape).mapped([&](int64_t x, int64_t y, int64_t z) {
      return tissue(x, y, z) * std::exp(static_cast<double>(4 * x - 2 * y + z) / 1000);
    });
    const auto image = biased.image(PixelType::float32, {{2e-4, 3e-4, 1e-3}, {500, 0, -900}});
    const voxloom::Parameters parameters = {
        {"shrink", "2"}, {"levels", "2"}, {"convergence", "1e-5"}};
    const auto result = image_of("n4_bias", {image}, parameters, 1);
    EXPECT_GT(bias_in(biased), 1.25);
    EXPECT_LT(bias_in(Volume(result)), 1.04);
    EXPECT_TRUE(support::identical(image_of("n4_bias", {image}, parameters, 3), result));
  }
}

TEST(N4Bias, fits_only_what_the_mask_holds) {
  const Volume biased = Volume({40, 48}).mapped(
      [](int64_t x, int64_t y, int64_t) { return y < 20 ? 50 : static_cast<double>(100 + x); });
  const auto image = biased.image(PixelType::uint8);
  const Volume flat = biased.mapped([](int64_t, int64_t y, int64_t) { return y < 20 ? 7 : 0; });
  EXPECT_TRUE(support::agrees(image_of("n4_bias", {image, flat.image(PixelType::uint8)}), biased));
  EXPECT_FALSE(support::agrees(image_of("n4_bias", {image}), biased, 0.01));
  EXPECT_THAT(
      error_of([&] { image_of("n4_bias", {image, Volume({40, 48}).image(PixelType::uint8)}); }),
      HasSubstr("no positive voxel"));
  EXPECT_THAT(error_of([] { image_of("n4_bias", {Volume({9}, 1).image(PixelType::uint8)}); }),
              HasSubstr("length of 1 along y"));
}

using Point = std::array<double, 3>;

double blobs(const Point& point) {
  double sum = 0;
  for (const auto& [x, y, z, width] : std::vector<std::array<double, 4>>{
           {-12, -8, -5, 7}, {10, -10, 6, 5}, {2, 12, 0, 6}, {-10, 9, 8, 4}, {13, 6, -8, 4}}) {
    const double distance = std::hypot(point[0] - x, point[1] - y, point[2] - z);
    sum += 20 * width * std::exp(-distance * distance / (2 * width * width));
  }
  return sum;
}

struct Pair {
  /// By rows, each with its offset last.
  std::array<std::array<double, 4>, 3> truth;
  support::Shape shape;

  [[nodiscard]] Volume sampled(const std::function<double(const Point&)>& value) const {
    return Volume(shape).mapped([&](int64_t x, int64_t y, int64_t z) {
      return value({static_cast<double>(x - 30), static_cast<double>(y - 28),
                    shape.size() == 3 ? 1.5 * static_cast<double>(z - 15) : 0});
    });
  }
  [[nodiscard]] voxloom::Image image(const Volume& volume, double scale, const char* unit) const {
    const double z = shape.size() == 3 ? scale : 0;
    return volume.image(PixelType::float32, {.spacing = {scale, scale, z > 0 ? 1.5 * z : 1},
                                             .origin = {-30 * scale, -28 * scale, -22.5 * z},
                                             .unit = unit});
  }
  [[nodiscard]] Volume aligned() const {
    return sampled([&](const Point& p) {
      Point moved{};
      std::ranges::transform(truth, moved.begin(), [&](const auto& row) {
        return row[0] * p[0] + row[1] * p[1] + row[2] * p[2] + row[3];
      });
      return blobs(moved);
    });
  }
  /// In another contrast than the moving image's.
  [[nodiscard]] voxloom::Image reference(double scale = 1) const {
    Volume volume = aligned();
    std::ranges::for_each(volume.values, [](double& value) { value = 500 - 3 * value; });
    return image(volume, scale, "mm");
  }
};

void expect_truth(const Pair& pair, const std::string& model, double scale = 1) {
  SCOPED_TRACE(model + " " + std::to_string(pair.shape.size()) + "D " + std::to_string(scale));
  const auto table = std::get<voxloom::Table>(value_of(
      "register_transform", {pair.image(pair.sampled(blobs), scale, "mm"), pair.reference(scale)},
      {{"model", model}, {"samples", "10000"}}));
  ASSERT_EQ(table.row_count(), pair.shape.size());
  for (size_t row = 0; row < table.row_count(); ++row) {
    for (size_t column = 0; column < table.row_count(); ++column) {
      EXPECT_NEAR(table.numbers(std::string("matrix_") + "xyz"[column])[row],
                  pair.truth[row][column], 0.01);
    }
    EXPECT_NEAR(table.numbers("offset")[row] / scale, pair.truth[row][3], 0.15);
  }
}

Pair turned(support::Shape shape) {
  const double c = std::cos(0.15);
  const double s = std::sin(0.15);
  return {{{{c, -s, 0, 3}, {s, c, 0, -2}, {0, 0, 1, shape.size() == 3 ? 1.5 : 0}}},
          std::move(shape)};
}

TEST(Register, finds_a_known_transform) {
  for (const double scale : {1e-3, 1.0, 300.0}) {
    expect_truth(turned({57, 61}), "rigid", scale);
    expect_truth({{{{1.08, 0.05, 0, 2}, {-0.03, 0.94, 0, -1}, {0, 0, 1, 0}}}, {57, 61}}, "affine",
                 scale);
  }
  expect_truth(turned({31, 57, 61}), "rigid");
  expect_truth({{{{1.08, 0.05, 0, 2}, {0, 0.94, 0.04, -1}, {0.03, 0, 1.05, 1}}}, {31, 57, 61}},
               "affine");
}

TEST(Register, resamples_on_the_references_grid_whatever_the_threads) {
  const Pair pair = turned({57, 61});
  const std::vector inputs = {pair.image(pair.sampled(blobs), 1000, "um"), pair.reference()};
  const auto result = image_of("register", inputs, {}, 1);
  EXPECT_TRUE(support::agrees(result, pair.aligned(), 0.08));
  EXPECT_EQ(result.info().geometry.unit, "mm");
  EXPECT_EQ(result.info().geometry.origin, inputs[1].info().geometry.origin);
  EXPECT_TRUE(support::identical(image_of("register", inputs, {}, 3), result));
}

TEST(Register, refuses_what_cannot_be_aligned) {
  const auto plane = support::random_image({9, 10}, PixelType::uint8);
  const auto against = [&](const voxloom::Image& reference) {
    return error_of([&] { image_of("register", {plane, reference}, {{"start", "in_place"}}); });
  };
  EXPECT_THAT(against(support::random_image({5, 9, 10}, PixelType::uint8)), HasSubstr("planes"));
  EXPECT_THAT(against(Volume({9, 10}, 3).image(PixelType::uint8)), HasSubstr("3 everywhere"));
  EXPECT_THAT(against(Volume({9, 10}, NAN).image(PixelType::float32)), HasSubstr("replace_nan"));
  EXPECT_THAT(
      against(support::noise({9, 10}, 0, 9).image(PixelType::uint8, {.origin = {99, 0, 0}})),
      HasSubstr("ITK failed: "));
}

TEST(ThroughItk, stops_when_asked) {
  const auto image = support::noise({40, 50}, 1, 200).image(PixelType::float32);
  for (const auto& [operation, count] : {std::pair("n4_bias", 1), {"register", 2}}) {
    std::stop_source stop;
    voxloom::Inputs inputs = {{"input1", image}};
    if (count == 2) {
      inputs.emplace("input2", image);
    }
    double reached = 0;
    const auto watch = [&](double share) {
      reached = share;
      stop.request_stop();
    };
    error_of(
        [&, operation = operation] {
          std::ignore = voxloom::Context({.device = "cpu"})
                            .run(voxloom::Pipeline::single(operation, inputs.size()), inputs,
                                 {stop.get_token(), watch});
        },
        voxloom::Error::Kind::cancelled);
    EXPECT_LT(reached, 0.5);
  }
}

TEST(ThroughItk, leaves_the_programs_threads_alone) {
  const std::string before = itk::MultiThreaderBase::New()->GetNameOfClass();
  image_of("curvature_flow", {support::random_image({9, 10}, PixelType::uint8)});
  EXPECT_EQ(itk::MultiThreaderBase::New()->GetNameOfClass(), before);
}

}  // namespace
}  // namespace itk_tests
