#include "support/volume.hpp"

#include <cstring>
#include <numeric>
#include <random>

#include <voxloom/sdk/types.hpp>

namespace support {
namespace {

/// Walks back into the image one reflection or period at a time.
int64_t index_inside(int64_t index, int64_t length, const std::string& border) {
  while (index < 0 || index >= length) {
    const bool below = index < 0;
    if (border == "nearest" || length == 1) {
      index = below ? 0 : length - 1;
    } else if (border == "wrap") {
      index += below ? length : -length;
    } else if (border == "reflect") {
      index = below ? -1 - index : 2 * length - 1 - index;
    } else {
      index = below ? -index : 2 * length - 2 - index;
    }
  }
  return index;
}

}  // namespace

bool is_wide(PixelType type) { return vx::real_type(static_cast<vx_type>(type)) == VX_FLOAT64; }

Volume::Volume(Shape lengths, double value)
    : shape(std::move(lengths)),
      values(std::reduce(shape.begin(), shape.end(), int64_t{1}, std::multiplies()), value) {}

Volume::Volume(const voxloom::Image& image) : shape(image.info().shape) {
  vx::with_type(static_cast<vx_type>(image.info().type), [&]<class T>(T) {
    values.assign(image.pixels<T>().begin(), image.pixels<T>().end());
  });
}

int64_t Volume::length(int axis) const {
  return axis < std::ssize(shape) ? shape.rbegin()[axis] : 1;
}

double& Volume::voxel(int64_t x, int64_t y, int64_t z) {
  return values.at((z * length(1) + y) * length(0) + x);
}

double Volume::at(int64_t x, int64_t y, int64_t z, const std::string& border) const {
  std::array index = {x, y, z};
  for (int axis = 0; axis < 3; ++axis) {
    if ((index[axis] < 0 || index[axis] >= length(axis)) && border == "constant") {
      return 0;
    }
    index[axis] = index_inside(index[axis], length(axis), border);
  }
  return values[(index[2] * length(1) + index[1]) * length(0) + index[0]];
}

Volume Volume::mapped(const std::function<double(int64_t, int64_t, int64_t)>& value) const {
  Volume result(shape);
  for (int64_t index = 0; index < std::ssize(values); ++index) {
    const int64_t row = index / length(0);
    result.values[index] = value(index % length(0), row % length(1), row / length(1));
  }
  return result;
}

voxloom::Image Volume::image(PixelType type, const voxloom::Geometry& geometry) const {
  return vx::with_type(static_cast<vx_type>(type), [&]<class T>(T) {
    std::vector<T> pixels(values.size());
    std::ranges::transform(values, pixels.begin(), vx::cast<T, double>);
    return voxloom::Image::copy({.type = type, .shape = shape, .geometry = geometry},
                                pixels.data());
  });
}

Volume noise(const Shape& shape, double low, double high, uint32_t seed) {
  std::mt19937 random(seed);
  Volume volume(shape);
  for (double& value : volume.values) {
    value = low + (high - low) * std::ldexp(static_cast<double>(random()), -32);
  }
  return volume;
}

voxloom::Image random_image(const Shape& shape, PixelType type, uint32_t seed) {
  const auto abi = static_cast<vx_type>(type);
  const int bits = std::min<int>(8 * vx::type_bytes(abi), 50) - (vx::is_signed(abi) ? 1 : 0);
  const double high = vx::is_float(abi) ? 1000 : std::ldexp(1.0, bits);
  return noise(shape, vx::is_signed(abi) ? -high : 0, high, seed).image(type);
}

testing::AssertionResult agrees(const voxloom::Image& actual, const Volume& expected,
                                double tolerance) {
  const Volume got(actual);
  if (got.shape != expected.shape) {
    return testing::AssertionFailure() << "the shape is " << testing::PrintToString(got.shape)
                                       << ", not " << testing::PrintToString(expected.shape);
  }
  double peak = 0;
  for (const double value : expected.values) {
    peak = std::isfinite(value) ? std::max(peak, std::abs(value)) : peak;
  }
  for (size_t index = 0; index < got.values.size(); ++index) {
    const double a = got.values[index];
    const double b = expected.values[index];
    if (a != b && !(std::isnan(a) && std::isnan(b)) && !(std::abs(a - b) <= tolerance * peak)) {
      return testing::AssertionFailure()
             << "element " << index << " of " << testing::PrintToString(got.shape) << " is " << a
             << ", not " << b;
    }
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult identical(const voxloom::Image& actual, const voxloom::Image& expected) {
  const PixelType type = expected.info().type;
  if (actual.info().type != type) {
    return testing::AssertionFailure()
           << "the type is " << to_string(actual.info().type) << ", not " << to_string(type);
  }
  if (auto result = agrees(actual, Volume(expected)); !result) {
    return result;
  }
  const int64_t bytes = expected.pixel_count() * vx::type_bytes(static_cast<vx_type>(type));
  return std::memcmp(actual.data(), expected.data(), bytes) == 0
             ? testing::AssertionSuccess()
             : testing::AssertionFailure()
                   << "the values are equal as doubles, but their bits differ";
}

}  // namespace support
