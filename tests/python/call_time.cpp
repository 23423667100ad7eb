// For overhead.py: the microseconds that `call_time OPERATION INPUTS [NAME VALUE]` takes in C++.
#include <algorithm>
#include <chrono>
#include <cstdio>

#include <voxloom/voxloom.hpp>

int main(int count, char** words) try {
  const voxloom::Context context({.device = "cpu"});
  const std::vector<float> pixels(size_t{16} * 16, 1);
  const auto parameters =
      count > 4 ? voxloom::Parameters{{words[3], words[4]}} : voxloom::Parameters();
  const size_t input_count = std::stoul(words[2]);
  std::vector<double> times(300);
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    const auto image = voxloom::Image::wrap({voxloom::PixelType::float32, {16, 16}}, pixels.data());
    std::ignore = context.apply(words[1], std::vector(input_count, image), parameters);
    time =
        std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(times);
  std::printf("%f\n", times[times.size() / 2]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
