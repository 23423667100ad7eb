// The parts of the dialect that no expression uses, through the kernels in probes/.
#include <bit>
#include <cmath>
#include <numeric>

#include <voxloom/sdk/types.hpp>

#include "kernel_devices.hpp"
#include "support/volume.hpp"

namespace {

using support::row_of;
using support::values_of;
using testing::HasSubstr;
using voxloom::PixelType;

class Kernels : public support::OnEveryDevice {
 protected:
  voxloom::Image probe(const std::string& name, const voxloom::Image& input) {
    if (!context_) {
      voxloom::Options with_probes = options();
      with_probes.plugin_paths = {PROBES_FOLDER};
      context_.emplace(with_probes);
    }
    voxloom::Image result = std::get<voxloom::Image>(context_->apply("probe_" + name, {input}));
    std::ignore = result.data();
    return result;
  }

 private:
  std::optional<voxloom::Context> context_;
};

SUITE_ON_KERNEL_DEVICES(Kernels);

TEST_P(Kernels, BarriersOrderSharedArrays) {
  for (const PixelType type : {PixelType::float32, PixelType::int64}) {
    const voxloom::Image image = support::random_image({256 * 37}, type);
    const support::Volume input(image);
    const auto expected =
        input.mapped([&](int64_t x, int64_t, int64_t) { return input.at(x ^ 255, 0, 0); });
    EXPECT_TRUE(support::agrees(probe("reverse", image), expected)) << to_string(type);
  }
}

TEST_P(Kernels, FourWideAccessWorksAtEveryAlignment) {
  for (const PixelType type : support::all_types) {
    if (type == PixelType::float64 && !has_float64()) {
      continue;
    }
    const voxloom::Image image = support::random_image({9 * 128}, type);
    const support::Volume input(image);
    const auto expected = input.mapped([&](int64_t x, int64_t, int64_t) {
      return input.at(x % 9 < 4 ? x + 5 : x % 9 > 4 ? x - 5 : x, 0, 0);
    });
    EXPECT_TRUE(support::agrees(probe("shift", image), expected)) << to_string(type);
  }
}

template <class T>
std::vector<T> tally_of(const std::vector<T>& values) {
  uint32_t sum = 0;
  uint32_t bits = 0;
  for (const T value : values) {
    sum += value;
    bits |= 1U << (value & 14);
  }
  const auto count = static_cast<T>(values.size());
  std::vector<T> totals = {static_cast<T>(sum),
                           std::ranges::min(values),
                           std::ranges::max(values),
                           static_cast<T>(bits),
                           count,
                           count};
  totals.resize(values.size());
  return totals;
}

TEST_P(Kernels, AtomicsLoseNothing) {
  const auto check = [&]<class T>(T) {
    const voxloom::Image image = support::random_image({64 * 301}, voxloom::pixel_type_of<T>);
    EXPECT_TRUE(support::identical(probe("tally", image), row_of(tally_of(values_of<T>(image)))));
  };
  check(int32_t{});
  check(uint32_t{});
}

TEST_P(Kernels, AnUploadedTableThatAKernelChangedIsSentAgain) {
  const voxloom::Image image = support::random_image({64 * 3}, PixelType::uint32);
  const voxloom::Image expected = row_of(tally_of(values_of<uint32_t>(image)));
  for (int turn = 0; turn < 3; ++turn) {
    EXPECT_TRUE(support::identical(probe("tally", image), expected)) << turn;
  }
}

TEST_P(Kernels, IdsSpanGridsOfMoreThan65535Groups) {
  constexpr int64_t groups = 65535 + 9;
  for (const support::Shape& shape :
       {support::Shape{4, 6, 10}, {2, 3, 2 * groups}, {2, 3 * groups, 2}, {2 * groups, 3, 2}}) {
    support::Volume indices(shape);
    const voxloom::Image zeros = indices.image(PixelType::int32);
    std::iota(indices.values.begin(), indices.values.end(), 0);
    EXPECT_TRUE(support::agrees(probe("ids", zeros), indices));
  }
}

TEST_P(Kernels, BitsAreCountedAndReinterpreted) {
  std::vector<uint32_t> words;
  std::vector<uint32_t> expected;
  for (uint32_t index = 0; index < 64; ++index) {
    const uint32_t word = index < 32 ? 1U << index : 0xf0e1d2c3U >> (index - 32);
    words.push_back(word);
    expected.push_back(std::popcount(word) | std::countr_zero(word) << 8 |
                       (31 - std::countl_zero(word)) << 16 | 1 << 24);
  }
  EXPECT_EQ(values_of<uint32_t>(probe("bits", row_of(words))), expected);
}

TEST_P(Kernels, DoublesAreReinterpreted) {
  if (!has_float64()) {
    GTEST_SKIP() << "no float64";
  }
  const support::Volume input = support::noise({64}, 1, 1000);
  const auto expected = input.mapped(
      [&](int64_t x, int64_t, int64_t) { return std::nextafter(input.at(x, 0, 0), INFINITY); });
  EXPECT_TRUE(support::agrees(probe("next_double", input.image(PixelType::float64)), expected));
}

TEST_P(Kernels, ALongLoopIsRightOrAnError) {
  const auto spin = [&](uint32_t turns) {
    uint32_t state = 1;
    for (uint32_t turn = 0; turn < turns; ++turn) {
      state = state * 1664525U + 1013904223U;
    }
    const auto actual = values_of<uint32_t>(probe("spin", row_of(std::vector(64, turns))));
    EXPECT_THAT(actual, testing::Each(state)) << turns;
  };
  const voxloom::Device device = context().device(GetParam());
  if (device.backend() == "vulkan" && device.name().starts_with("llvmpipe")) {
    EXPECT_THAT(support::error_of([&] { spin(70'000); }, voxloom::Error::Kind::device),
                testing::AllOf(HasSubstr("kernel spin"), HasSubstr("65,535 loop iterations")));
  } else {
    spin(70'000);
  }
  spin(60'000);
}

TEST_P(Kernels, ACompileErrorCarriesTheLog) {
  const auto compile = [&] { probe("broken", row_of(std::vector<uint32_t>(64))); };
  EXPECT_THAT(support::error_of(compile, voxloom::Error::Kind::device),
              testing::AllOf(HasSubstr("kernel broken"), HasSubstr("never_declared")));
}

}  // namespace
