// A program's own functions as steps, and watching and stopping a run.
#include <thread>

#include "support/devices.hpp"
#include "support/volume.hpp"

namespace {

using namespace support;
using testing::ElementsAre;
using testing::HasSubstr;
using voxloom::Image;

int negate(const float* image, int16_t* result, int64_t width, int64_t height, int64_t depth) {
  std::transform(image, image + width * height * depth, result,
                 [](float value) { return static_cast<int16_t>(-value); });
  return image[0] == 13 ? 7 : 0;
}

SUITE_ON_EVERY_DEVICE(Functions);

TEST_P(Functions, RunBetweenStepsOnADevice) {
  voxloom::Context own({.device = GetParam()});
  own.define("negate", voxloom::Function::from_c(negate));
  voxloom::Pipeline pipeline;
  pipeline.add_input("a")
      .add_step("expr", {{"code", "a + 1"}})
      .add_step("negate", {{"id", "b"}})
      .add_step("expr", {{"code", "2 * b"}, {"id", "c"}});
  EXPECT_THAT(values_of<float>(
                  std::get<Image>(own.run(pipeline, {{"a", row_of<uint8_t>({1, 200})}}).at("c"))),
              ElementsAre(-4, -402));
  EXPECT_THAT(error_of([&] { std::ignore = own.run(pipeline, {{"a", row_of<uint8_t>({12})}}); },
                       voxloom::Error::Kind::internal),
              HasSubstr("negate: it returned 7"));
}

TEST(Function, WithAHaloGetsTilesOfEachVolume) {
  voxloom::Context small({.device = "cpu", .memory = 200'000});
  std::atomic<int> calls = 0;
  const auto rise = [](const Volume& volume) {
    return volume.mapped([&](int64_t x, int64_t y, int64_t z) {
      return volume.at(x, y + 2, z) - volume.at(x, y, z - 1);
    });
  };
  const auto body = [&](const std::vector<Image>& inputs) {
    ++calls;
    return rise(Volume(inputs[0])).image(PixelType::float64);
  };
  small.define("rise", {.body = body, .result_type = PixelType::int32, .halo = {{0, 2, 1}}});
  const Image image = random_image({41, 53, 67}, PixelType::uint16);
  EXPECT_TRUE(identical(std::get<Image>(small.apply("rise", {image})),
                        rise(Volume(image)).image(PixelType::int32)));
  EXPECT_GT(calls, 4);
  calls = 0;
  std::ignore = small.apply("rise", {random_image({2, 3, 1, 2, 2}, PixelType::uint8)});
  EXPECT_EQ(calls, 6);
}

TEST(Function, MistakesAreNamed) {
  voxloom::Context context({.device = "cpu"});
  const voxloom::Function one_pixel = {
      [](const std::vector<Image>&) { return row_of<float>({1}); }};
  EXPECT_THAT(error_of([&] { context.define("gaussian", one_pixel); }),
              HasSubstr("already an operation 'gaussian'"));
  EXPECT_THAT(error_of([&] { context.define("empty", {}); }), HasSubstr("needs a body"));
  context.define("shrink", one_pixel);
  EXPECT_THAT(error_of([&] { std::ignore = context.apply("shrink", {row_of<float>({1, 2})}); }),
              HasSubstr("must keep the shape"));
}

TEST(RunOptions, ProgressRisesOnTheCallingThreadAndCanStopTheRun) {
  const voxloom::Context context({.device = "cpu", .threads = 3});
  const auto pipeline = voxloom::Pipeline::parse(
      "inputs: {a: }\nsteps: [{op: gaussian, sigma: 1}, {op: median, radius: 1}, {op: label}]");
  const voxloom::Inputs inputs = {{"a", random_image({3, 9, 20, 30}, PixelType::uint8)}};
  std::vector<double> shares;
  const auto note = [&, caller = std::this_thread::get_id()](double share) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    shares.push_back(share);
  };
  std::ignore = context.run(pipeline, inputs, {.on_progress = note});
  EXPECT_GE(shares.size(), 6);
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  std::stop_source source;
  const voxloom::RunOptions stopping = {source.get_token(), [&](double) { source.request_stop(); }};
  EXPECT_THAT(error_of([&] { std::ignore = context.run(pipeline, inputs, stopping); },
                       voxloom::Error::Kind::cancelled),
              HasSubstr("cancelled"));
}

}  // namespace
