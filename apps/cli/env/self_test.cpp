// A few kinds of work on one device, each compared with the CPU's result.
#include <random>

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

std::vector<double> values_of(const Image& image) {
  const auto widened = [](auto pixels) {
    return std::vector<double>(pixels.begin(), pixels.end());
  };
  return image.info().type == PixelType::uint16 ? widened(image.pixels<uint16_t>())
                                                : widened(image.pixels<float>());
}

void compare(const std::vector<double>& got, const std::vector<double>& wanted, double tolerance) {
  const double allowed = tolerance * std::ranges::max(wanted);
  for (size_t index = 0; index < wanted.size(); ++index) {
    if (!(std::abs(got.at(index) - wanted[index]) <= allowed)) {
      throw std::runtime_error(
          fmt::format("voxel {} is {} instead of {}", index, got[index], wanted[index]));
    }
  }
}

void check_device(const std::string& device, Options options, const Announce& announce) {
  options.fallback = false;
  const Context context(options);
  const Image image = noise();
  announce("copying to the device and back");
  compare(values_of(image.copy_to(context.device(device))), values_of(image), 0);
  for (const Trial& trial : trials) {
    announce(trial.operation);
    const auto pipeline =
        Pipeline::parse(fmt::format("inputs: {{image: }}\nsteps: [{{id: result, op: {}, {}}}]",
                                    trial.operation, trial.parameters));
    const auto result_on = [&](const std::string& selector) {
      const Results results = context.run(pipeline, {{"image", image}}, {.device = selector});
      return values_of(std::get<Image>(results.at("result")));
    };
    // The first needs no reference, so the CPU is checked too.
    std::vector<double> wanted = &trial == trials.data() ? values_of(image) : result_on("cpu");
    if (&trial == trials.data()) {
      std::ranges::transform(wanted, wanted.begin(), [](double value) { return 3 * value + 1; });
    }
    compare(result_on(device), wanted, trial.tolerance);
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
          {"message", answer.failure.empty() ? Json() : Json(answer.failure)}};
}

}  // namespace cli
