// Images as plain doubles, for slow and obvious references.
#pragma once

#include <functional>

#include <gtest/gtest.h>

#include <voxloom/voxloom.hpp>

namespace support {

using Shape = std::vector<int64_t>;
using voxloom::PixelType;

inline constexpr std::array all_types = {
    PixelType::uint8, PixelType::int8,   PixelType::uint16, PixelType::int16,   PixelType::uint32,
    PixelType::int32, PixelType::uint64, PixelType::int64,  PixelType::float32, PixelType::float64};

/// Whether arithmetic on the type is done in float64.
bool is_wide(PixelType type);

struct Volume {
  /// Slowest axis first.
  Shape shape;
  std::vector<double> values;

  explicit Volume(Shape lengths, double value = 0);
  explicit Volume(const voxloom::Image& image);

  /// Along x (0), y or z; 1 for an absent axis.
  [[nodiscard]] int64_t length(int axis) const;
  double& voxel(int64_t x, int64_t y, int64_t z);
  /// With a border rule by its name, for indices outside.
  [[nodiscard]] double at(int64_t x, int64_t y, int64_t z,
                          const std::string& border = "nearest") const;

  /// A volume of the same shape with `value(x, y, z)` at each voxel.
  [[nodiscard]] Volume mapped(const std::function<double(int64_t, int64_t, int64_t)>& value) const;
  /// Cast as the operation `cast` would.
  [[nodiscard]] voxloom::Image image(PixelType type, const voxloom::Geometry& geometry = {}) const;
};

/// Uniform in [low, high), the same on every machine.
Volume noise(const Shape& shape, double low, double high, uint32_t seed = 1);
/// Noise over much of the type's range, which a double holds exactly.
voxloom::Image random_image(const Shape& shape, PixelType type, uint32_t seed = 1);

template <class T>
voxloom::Image row_of(const std::vector<T>& values) {
  return voxloom::Image::copy({voxloom::pixel_type_of<T>, {std::ssize(values)}}, values.data());
}

template <class T>
std::vector<T> values_of(const voxloom::Image& image) {
  const auto pixels = image.pixels<T>();
  return {pixels.begin(), pixels.end()};
}

/// Within `tolerance` times the largest finite magnitude of `expected`. NaNs and infinities must
/// match.
testing::AssertionResult agrees(const voxloom::Image& actual, const Volume& expected,
                                double tolerance = 0);
/// Type, shape and every bit of every pixel.
testing::AssertionResult identical(const voxloom::Image& actual, const voxloom::Image& expected);

}  // namespace support
