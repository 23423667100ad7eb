#include "comparison.hpp"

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
  return joined(parts);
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

void require_same(const voxloom::Value& actual, const voxloom::Value& expected, double tolerance,
                  const std::string& other) {
  if (const auto* image = std::get_if<voxloom::Image>(&expected)) {
    require_same_image(std::get<voxloom::Image>(actual), *image, tolerance, other);
  } else {
    require_same_table(std::get<voxloom::Table>(actual), std::get<voxloom::Table>(expected),
                       tolerance, other);
  }
}

}  // namespace cli
