// vx::ItkCall, in a plugin of the tests' own.
#include "support/devices.hpp"
#include "support/volume.hpp"

namespace itk_tests {
namespace {

using support::error_of;
using testing::HasSubstr;
using voxloom::PixelType;

voxloom::Context context() {
  return voxloom::Context({.device = "cpu", .plugin_paths = {TEST_PLUGIN}});
}

TEST(ItkCall, refuses_an_input_with_more_axes_than_the_image) {
  const std::vector inputs = {support::random_image({9, 10}, PixelType::float32),
                              support::random_image({500, 9, 10}, PixelType::float32)};
  EXPECT_THAT(error_of([&] { std::ignore = context().apply("second_plane", inputs); }),
              HasSubstr("'second' has more axes than an ITK image of 2"));
}

TEST(ItkCall, refuses_a_result_that_is_smaller_than_the_output) {
  const auto plane = support::random_image({9, 10}, PixelType::float32);
  EXPECT_THAT(error_of([&] { std::ignore = context().apply("too_wide", {plane}); },
                       voxloom::Error::Kind::internal),
              HasSubstr("`infer` must give it that shape"));
}

TEST(ItkCall, crops_the_halo_where_the_first_input_lacks_channels) {
  const std::vector<float> first = {1, 2, 3, 4, 5, 6};
  const std::vector<float> second(12);
  const voxloom::Inputs inputs = {
      {"input1", voxloom::Image::wrap({PixelType::float32, {2, 3}}, first.data())},
      {"input2", voxloom::Image::wrap({PixelType::float32, {2, 2, 3}, "cyx"}, second.data())}};
  const auto results = context().run(voxloom::Pipeline::single("first_plane", 2), inputs,
                                     {.regions = {{"result", {{0, 1, 1}, {2, 1, 2}}}}});
  const auto pixels = std::get<voxloom::Image>(results.at("result")).pixels<float>();
  EXPECT_THAT(std::vector(pixels.begin(), pixels.end()), testing::ElementsAre(5, 6, 5, 6));
}

}  // namespace
}  // namespace itk_tests
