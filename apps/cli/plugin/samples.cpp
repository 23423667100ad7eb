#include "plugin/samples.hpp"

#include <future>
#include <numeric>
#include <random>

#include <voxloom/sdk/types.hpp>

namespace cli {
namespace {

using voxloom::PixelType;

std::vector<double> values_of(const voxloom::Image& image) {
  return vx::with_type(static_cast<vx_type>(image.info().type), [&]<class T>(T) {
    return std::vector<double>(image.pixels<T>().begin(), image.pixels<T>().end());
  });
}

/// The index of the first value that is wrong.
std::optional<size_t> first_difference(const std::vector<double>& actual,
                                       const std::vector<double>& expected, double tolerance,
                                       bool whole) {
  double largest = 0;
  for (const double value : expected) {
    largest = std::isfinite(value) ? std::max(largest, std::abs(value)) : largest;
  }
  size_t roundings_left = whole && tolerance > 0 ? expected.size() / 1000 : 0;
  for (size_t index = 0; index < expected.size(); ++index) {
    const double distance = std::abs(actual[index] - expected[index]);
    if (actual[index] == expected[index] ||
        (std::isnan(actual[index]) && std::isnan(expected[index])) ||
        (!whole && distance <= tolerance * largest)) {
      continue;
    }
    if (distance != 1 || roundings_left-- == 0) {
      return index;
    }
  }
  return std::nullopt;
}

std::string place_text(const voxloom::ImageInfo& info, size_t index) {
  Words parts;
  for (size_t axis = info.shape.size(); axis-- > 0; index /= info.shape[axis]) {
    parts.push_back(fmt::format("{}={}", info.axes[axis], index % info.shape[axis]));
  }
  return fmt::format("{}", fmt::join(parts, " "));
}

void require_same_image(const voxloom::Image& actual, const voxloom::Image& expected,
                        double tolerance, const std::string& other) {
  if (actual.info().type != expected.info().type ||
      actual.pixel_count() != expected.pixel_count()) {
    throw std::runtime_error(fmt::format("the result is {}, but {} {}", shape_text(actual.info()),
                                         shape_text(expected.info()), other));
  }
  const std::vector<double> ours = values_of(actual);
  const std::vector<double> theirs = values_of(expected);
  if (const auto index =
          first_difference(ours, theirs, tolerance, expected.info().type < PixelType::float32)) {
    throw std::runtime_error(fmt::format("the voxel at {} is {:.7g}, but {:.7g} {}",
                                         place_text(expected.info(), *index), ours[*index],
                                         theirs[*index], other));
  }
}

void require_same_table(const voxloom::Table& actual, const voxloom::Table& expected,
                        double tolerance, const std::string& other) {
  if (actual.row_count() != expected.row_count() ||
      actual.columns().size() != expected.columns().size()) {
    throw std::runtime_error(fmt::format("the table has {} rows of {} columns, but {} of {} {}",
                                         actual.row_count(), actual.columns().size(),
                                         expected.row_count(), expected.columns().size(), other));
  }
  for (const auto& [name, values] : expected.columns()) {
    if (const auto* numbers = std::get_if<voxloom::Table::Numbers>(&values)) {
      if (const auto row = first_difference(actual.numbers(name), *numbers, tolerance, false)) {
        throw std::runtime_error(fmt::format("'{}' in row {} is {}, but {} {}", name, *row + 1,
                                             actual.numbers(name)[*row], (*numbers)[*row], other));
      }
    } else if (actual.texts(name) != expected.texts(name)) {
      throw std::runtime_error(fmt::format("'{}' holds other text {}", name, other));
    }
  }
}

}  // namespace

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

void require_same(const voxloom::Value& actual, const voxloom::Value& expected, double tolerance,
                  const std::string& other) {
  if (const auto* image = std::get_if<voxloom::Image>(&expected)) {
    require_same_image(std::get<voxloom::Image>(actual), *image, tolerance, other);
  } else {
    require_same_table(std::get<voxloom::Table>(actual), std::get<voxloom::Table>(expected),
                       tolerance, other);
  }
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
