// Many threads on one context, and a context after a failure.
#include "support/files.hpp"
#include "workload.hpp"

namespace threads {
namespace {

using support::identical;
using voxloom::Context;
using voxloom::Image;

SUITE_ON_EVERY_DEVICE(Sharing);

Image expected_result() { return filtered(Context({.device = "cpu"}), input_image()); }

TEST_P(Sharing, ThreadsStartTheDeviceAndCompileTogether) {
  const support::TemporaryFolder cache;
  voxloom::Options cold = options();
  cold.cache_folder = cache.path();
  const Context shared(cold);
  const Context reference({.device = "cpu"});
  const Image input = input_image();
  at_once(6, [&](int index) {
    const std::string steps = "[{op: expr, in: a, type: uint16, code: 'a % 7 + " +
                              std::string(index % 2 == 0 ? "1" : "abs(a % 5)") + "'}]";
    for (int round = 0; round < 3; ++round) {
      EXPECT_TRUE(identical(image_from(shared, steps, input), image_from(reference, steps, input)));
      EXPECT_TRUE(identical(filtered(shared, input), filtered(reference, input)));
    }
  });
}

TEST_P(Sharing, TiledAndWholeRunsShareTheLanes) {
  voxloom::Options small = options();
  small.memory = 256 << 10;
  const Context shared(small);
  const Context reference({.device = "cpu"});
  at_once(6, [&](int index) {
    const Image input = support::random_image({index % 2 == 0 ? 41 : 2, 67, 71},
                                              voxloom::PixelType::uint16, index + 1);
    const Image expected = filtered(reference, input);
    for (int round = 0; round < 3; ++round) {
      EXPECT_TRUE(identical(filtered(shared, input), expected));
    }
  });
}

TEST_P(Sharing, ThreadsDownloadOneImageOnce) {
  const Image result = filtered(context(), input_image());
  std::array<const void*, 6> addresses{};
  at_once(addresses.size(), [&](int index) { addresses.at(index) = result.data(); });
  EXPECT_THAT(addresses, testing::Each(result.data()));
  EXPECT_TRUE(identical(result, expected_result()));
}

TEST_P(Sharing, AFailedStepLeavesTheContextUsable) {
  const Image fractions = support::Volume({41, 67, 71}, 1.5).image(voxloom::PixelType::float32);
  const Image expected = expected_result();
  for (const int64_t memory : {0, 512 << 10}) {
    voxloom::Options limited = options();
    limited.memory = memory;
    const Context shared(limited);
    at_once(3, [&](int) {
      EXPECT_THAT(support::error_of([&] { std::ignore = shared.apply("measure", {fractions}); }),
                  testing::HasSubstr("whole"));
      EXPECT_TRUE(identical(filtered(shared, input_image()), expected));
    });
  }
}

TEST_P(Sharing, ALogThatThrowsHarmsNothing) {
  int calls = 0;
  voxloom::Options throwing = options();
  throwing.log = [&](voxloom::LogLevel, const std::string&) {
    ++calls;
    throw std::runtime_error("the log is full");
  };
  const Context shared(throwing);
  const Image expected = expected_result();
  at_once(3, [&](int) { EXPECT_TRUE(identical(filtered(shared, input_image()), expected)); });
  EXPECT_GT(calls, 0);
}

TEST_P(Sharing, ImagesFollowTheSelectedDevice) {
  const Context reference({.device = "cpu"});
  Context shared(options());
  const std::array<std::string, 2> selectors = {"cpu", GetParam()};
  at_once(4, [&](int index) {
    Image image = input_image();
    Image expected = image;
    for (int round = 0; round < 6; ++round) {
      shared.select_device(selectors.at((index + round) % 2));
      image = filtered(shared, image);
      expected = filtered(reference, expected);
    }
    EXPECT_TRUE(identical(image, expected));
  });
  shared.select_device(GetParam());
  const Image there = filtered(shared, input_image());
  EXPECT_EQ(there.device(), GetParam() == "cpu" ? "" : shared.device(GetParam()).id());
  shared.select_device("cpu");
  EXPECT_EQ(filtered(shared, there).device(), "");
}

}  // namespace
}  // namespace threads
