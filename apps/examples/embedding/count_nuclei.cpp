// Counts objects in the program's own pixels, with a step of its own. Usage: count_nuclei [DEVICE]
#include <algorithm>
#include <iostream>

#include <voxloom/voxloom.hpp>

namespace {

constexpr int64_t side = 64;

std::vector<uint16_t> two_squares() {
  std::vector<uint16_t> pixels(side * side, 100);
  for (int64_t y = 0; y < 10; ++y) {
    std::fill_n(&pixels[(10 + y) * side + 10], 10, 900);
    std::fill_n(&pixels[(40 + y) * side + 30], 6, 800);
  }
  return pixels;
}

int subtract_offset(const uint16_t* image, float* result, int64_t width, int64_t height,
                    int64_t depth) {
  std::transform(image, image + width * height * depth, result,
                 [](float value) { return value - 100; });
  return 0;
}

}  // namespace

int main(int count, char** words) {
  try {
    voxloom::Context context({.device = count > 1 ? words[1] : "auto"});
    context.define("subtract_offset", voxloom::Function::from_c(subtract_offset));

    voxloom::Pipeline pipeline;
    pipeline.add_input("image")
        .add_step("subtract_offset")
        .add_step("threshold_otsu")
        .add_step("label")
        .add_step("measure", {{"id", "table"}});

    const std::vector<uint16_t> pixels = two_squares();
    const auto image =
        voxloom::Image::wrap({voxloom::PixelType::uint16, {side, side}}, pixels.data());
    const auto table =
        std::get<voxloom::Table>(context.run(pipeline, {{"image", image}}).at("table"));
    std::cout << table.row_count() << " objects; the largest has "
              << std::ranges::max(table.numbers("size")) << " pixels\n";
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
