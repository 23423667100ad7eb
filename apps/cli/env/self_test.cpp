// A few kinds of work on one device, each compared with the CPU's result.
#include <random>

#include "comparison.hpp"
#include "env/sections.hpp"

namespace cli {
namespace {

using namespace voxloom;

struct Trial {
  const char* operation;
  const char* parameters;
  /// Relative to the result's largest magnitude.
  double tolerance;
};

/// Arithmetic, shared memory, integer selection, and atomics.
constexpr std::array<Trial, 4> trials = {{{"expr", "code: 3 * image + 1", 0},
                                          {"gaussian", "sigma: 1.5", 1e-4},
                                          {"dilate", "radius: 1", 0},
                                          {"threshold_otsu", "type: uint16", 0}}};

/// Its odd shape fills no work-group.
Image noise() {
  const ImageInfo info = {PixelType::uint16, {19, 45, 71}};
  std::vector<uint16_t> pixels(size_t{19} * 45 * 71);
  std::minstd_rand random;
  std::ranges::generate(pixels, [&] { return random() % 4096; });
  return Image::copy(info, pixels.data());
}

/// What the first trial makes, worked out here so that the CPU is checked too.
Image first_result(const Image& image) {
  std::vector<float> pixels;
  std::ranges::transform(image.pixels<uint16_t>(), std::back_inserter(pixels),
                         [](float value) { return 3 * value + 1; });
  return Image::copy({PixelType::float32, image.info().shape}, pixels.data());
}

void check_device(const std::string& device, Options options, const Announce& announce) {
  options.fallback = false;
  const Context context(options);
  const Image image = noise();
  announce("copying to the device and back");
  require_same(image.copy_to(context.device(device)), image, 0, "was sent");
  for (const Trial& trial : trials) {
    announce(trial.operation);
    const auto pipeline =
        Pipeline::parse(fmt::format("inputs: {{image: }}\nsteps: [{{id: result, op: {}, {}}}]",
                                    trial.operation, trial.parameters));
    const auto result_on = [&](const std::string& selector) {
      return context.run(pipeline, {{"image", image}}, {.device = selector}).at("result");
    };
    const Value wanted = &trial == trials.data() ? Value(first_result(image)) : result_on("cpu");
    require_same(result_on(device), wanted, trial.tolerance, "is right");
  }
}

}  // namespace

Json self_test(const std::string& device, const Options& options, double timeout_seconds) {
  const auto start = std::chrono::steady_clock::now();
  // Compiling a trial's kernels takes longer than starting a driver.
  const Answer answer = ask_child(4 * timeout_seconds, [&](const Announce& announce) {
    check_device(device, options, announce);
    return Json();
  });
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  return {{"device", device},
          {"status", answer.failure.empty() ? "passed" : "failed"},
          {"seconds", std::round(10 * taken.count()) / 10},
          {"message", text_or_null(answer.failure)}};
}

}  // namespace cli
