// What an expression can read: neighbours, and more arguments than a launch holds.
#include "cases.hpp"

namespace {

using voxloom::PixelType;

SUITE_ON_EVERY_DEVICE(Operands);

TEST_P(Operands, NeighboursFollowEachBorder) {
  const voxloom::Image image = support::random_image({3, 5, 7}, PixelType::int16);
  const support::Volume input(image);
  for (const std::string border : {"nearest", "reflect", "mirror", "wrap", "constant"}) {
    const auto expected = input.mapped([&](int64_t x, int64_t y, int64_t z) {
      return input.at(x - 1, y + 2, z, border) + 2 * input.at(x + 2, y, z - 1, border) -
             input.at(x - 16, y + 11, z + 7, border);
    });
    const auto actual = dialect::evaluate(context(), "a[-1, 2] + 2 * a[2, 0, -1] - a[-16, 11, 7]",
                                          {{"a", image}}, ", border: " + border);
    EXPECT_TRUE(support::agrees(actual, expected)) << border;
  }
}

TEST_P(Operands, FifteenImagesAndHundredsOfConstants) {
  const support::Shape shape = {3, 401};
  voxloom::Inputs inputs;
  std::vector<support::Volume> volumes;
  for (uint32_t index = 0; index < 15; ++index) {
    const voxloom::Image image = support::random_image(shape, PixelType::uint8, index);
    inputs.emplace("image" + std::to_string(index), image);
    volumes.emplace_back(image);
  }
  support::Volume expected(shape);
  std::string code = "0";
  for (int term = 1; term <= 300; ++term) {
    // The brackets keep the expression shallow.
    code += (term % 15 == 1 ? " + (" : " + ") + std::to_string(term) + " * image" +
            std::to_string(term % 15) + (term % 15 == 0 ? ")" : "");
    for (size_t index = 0; index < expected.values.size(); ++index) {
      expected.values[index] += term * volumes[term % 15].values[index];
    }
  }
  EXPECT_TRUE(support::agrees(dialect::evaluate(context(), code, inputs), expected));
}

}  // namespace
