// The cases that the families share. Each type and border costs a GPU backend a kernel, which is
// slow to compile, so the CPU gets all of them and the others a few.
#pragma once

#include <cmath>
#include <limits>

#include "support/devices.hpp"
#include "support/volume.hpp"

namespace conformance {

using support::agrees;
using support::error_of;
using support::identical;
using support::noise;
using support::random_image;
using support::row_of;
using support::Shape;
using support::values_of;
using support::Volume;
using testing::ElementsAre;
using testing::HasSubstr;
using voxloom::Image;
using voxloom::PixelType;

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
inline constexpr double infinity = std::numeric_limits<double>::infinity();

inline std::vector<Shape> odd_shapes() { return {{37}, {19, 41}, {7, 13, 23}}; }

inline std::vector<std::string> all_borders() {
  return {"nearest", "reflect", "mirror", "wrap", "constant"};
}

template <class T>
std::vector<T> all_or_few(const voxloom::Context& context, const std::string& selector,
                          const std::vector<T>& all, const std::vector<T>& few) {
  return context.device(selector).backend() == "cpu" ? all : few;
}

/// For an operation that needs float64 only for an image of that type.
inline std::vector<PixelType> exact_types(const voxloom::Context& context,
                                          const std::string& selector, std::vector<PixelType> few) {
  if (!context.device(selector).has_float64()) {
    std::erase(few, PixelType::float64);
  }
  return all_or_few(context, selector, {support::all_types.begin(), support::all_types.end()}, few);
}

/// For an operation that computes in float64 for all wide types.
inline std::vector<PixelType> arithmetic_types(const voxloom::Context& context,
                                               const std::string& selector,
                                               std::vector<PixelType> few) {
  if (!context.device(selector).has_float64()) {
    std::erase_if(few, support::is_wide);
  }
  return exact_types(context, selector, std::move(few));
}

inline PixelType real_type(PixelType type) {
  return support::is_wide(type) ? PixelType::float64 : PixelType::float32;
}

inline double tolerance_for(PixelType type) { return support::is_wide(type) ? 1e-10 : 1e-4; }

/// x, y, z as a parameter, for an image of that rank.
template <class T>
std::string per_axis(const std::array<T, 3>& values, size_t rank) {
  std::ostringstream text;
  for (size_t axis = 0; axis < rank; ++axis) {
    text << (axis == 0 ? "[" : ", ") << values[axis];
  }
  return text.str() + "]";
}

/// Names a case in a failure's message.
template <class... Parts>
std::string described(const Parts&... parts) {
  return ((testing::PrintToString(parts) + " ") + ...);
}

}  // namespace conformance
