#include "plugin/samples.hpp"

#include <future>
#include <numeric>
#include <random>

#include <voxloom/sdk/types.hpp>

namespace cli {

using voxloom::PixelType;

voxloom::Image sample_image(const voxloom::ImageInfo& info, uint32_t seed) {
  std::mt19937 random(seed);
  return vx::with_type(static_cast<vx_type>(info.type), [&]<class T>(T) {
    std::vector<T> pixels(
        std::reduce(info.shape.begin(), info.shape.end(), int64_t{1}, std::multiplies()));
    std::ranges::generate(pixels, [&] {
      return static_cast<T>(std::max(0.0, static_cast<double>(random() % 800) / 4 - 80));
    });
    voxloom::ImageInfo placed = info;
    placed.geometry = {.spacing = {0.5, 0.75, 1}, .unit = "mm"};
    return voxloom::Image::copy(placed, pixels.data());
  });
}

std::vector<voxloom::ImageInfo> odd_samples() {
  std::vector<voxloom::ImageInfo> samples;
  for (const PixelType type : {PixelType::uint16, PixelType::float32}) {
    for (const std::vector<int64_t>& shape :
         {std::vector<int64_t>{7, 13, 19}, {37, 67}, {1, 1}, {5, 1, 3}, {131}, {2, 3, 4, 5, 6}}) {
      samples.push_back({type, shape});
    }
  }
  for (vx_type type = VX_UINT8; type <= VX_FLOAT64; ++type) {
    if (type != VX_UINT16 && type != VX_FLOAT32) {
      samples.push_back({static_cast<PixelType>(type), {7, 13, 19}});
    }
  }
  return samples;
}

std::vector<voxloom::ImageInfo> long_samples(PixelType type) {
  return {{type, {401, 17, 19}}, {type, {2, 20011, 3}}, {type, {2, 3, 30011}}, {type, {307, 331}}};
}

void on_four_threads(const std::function<void(uint32_t)>& body) {
  std::array<std::future<void>, 4> threads;
  for (uint32_t index = 0; index < threads.size(); ++index) {
    threads[index] = std::async(std::launch::async, body, index);
  }
  std::ranges::for_each(threads, &std::future<void>::get);
}

bool is_refusal(const voxloom::Error& error) {
  return error.kind() == voxloom::Error::Kind::usage ||
         error.kind() == voxloom::Error::Kind::unsupported;
}

}  // namespace cli
