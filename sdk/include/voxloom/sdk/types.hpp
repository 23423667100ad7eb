// Pixel types and the numbers that they hold.
#pragma once

#include <array>
#include <cmath>
#include <limits>
#include <string_view>
#include <type_traits>
#include <utility>

#include <voxloom/abi/base.h>

namespace vx {

inline constexpr std::array<const char*, 11> type_names = {"none",  "uint8",   "int8",   "uint16",
                                                           "int16", "uint32",  "int32",  "uint64",
                                                           "int64", "float32", "float64"};

constexpr bool is_type(vx_type type) { return type >= VX_UINT8 && type <= VX_FLOAT64; }
constexpr bool is_float(vx_type type) { return type == VX_FLOAT32 || type == VX_FLOAT64; }
constexpr bool is_signed(vx_type type) { return is_float(type) || type % 2 == 0; }
constexpr const char* type_name(vx_type type) { return type_names[is_type(type) ? type : 0]; }

/// VX_NO_TYPE for an unknown name.
constexpr vx_type type_named(std::string_view name) {
  for (vx_type type = VX_UINT8; type <= VX_FLOAT64; ++type) {
    if (name == type_names[type]) {
      return type;
    }
  }
  return VX_NO_TYPE;
}

constexpr int64_t type_bytes(vx_type type) {
  constexpr std::array<int64_t, 11> bytes = {0, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
  return bytes[is_type(type) ? type : 0];
}

/// The type in which arithmetic on `type` is done.
constexpr vx_type real_type(vx_type type) {
  return type == VX_FLOAT32 || type_bytes(type) <= 2 ? VX_FLOAT32 : VX_FLOAT64;
}

template <class T>
  requires std::is_arithmetic_v<T>
inline constexpr vx_type type_of = [] {
  if constexpr (std::is_floating_point_v<T>) {
    return vx_type{sizeof(T) == 4 ? VX_FLOAT32 : VX_FLOAT64};
  } else {
    constexpr std::array<vx_type, 9> by_bytes = {0, VX_UINT8, VX_UINT16, 0,        VX_UINT32,
                                                 0, 0,        0,         VX_UINT64};
    return by_bytes[sizeof(T)] + (std::is_signed_v<T> ? 1 : 0);
  }
}();

/// Calls `body` with a zero of the C++ type that `type` stands for.
template <class Body>
decltype(auto) with_type(vx_type type, Body&& body) {
  switch (type) {
    case VX_UINT8: return body(uint8_t{});
    case VX_INT8: return body(int8_t{});
    case VX_UINT16: return body(uint16_t{});
    case VX_INT16: return body(int16_t{});
    case VX_UINT32: return body(uint32_t{});
    case VX_INT32: return body(int32_t{});
    case VX_UINT64: return body(uint64_t{});
    case VX_INT64: return body(int64_t{});
    case VX_FLOAT32: return body(float{});
    default: return body(double{});
  }
}

/// The rule of every cast: to integers, round half to even and saturate, and NaN becomes 0.
template <class To, class From>
To cast(From value) {
  using Limits = std::numeric_limits<To>;
  if constexpr (std::is_floating_point_v<To>) {
    return static_cast<To>(value);
  } else if constexpr (std::is_floating_point_v<From>) {
    const From rounded = std::isnan(value) ? From{0} : std::nearbyint(value);
    if (rounded >= static_cast<From>(Limits::max())) {
      return Limits::max();
    }
    return rounded <= static_cast<From>(Limits::min()) ? Limits::min() : static_cast<To>(rounded);
  } else {
    if (std::cmp_greater(value, Limits::max())) {
      return Limits::max();
    }
    return std::cmp_less(value, Limits::min()) ? Limits::min() : static_cast<To>(value);
  }
}

template <class T>
vx_scalar scalar(T value) {
  vx_scalar result{};
  result.type = type_of<T>;
  if constexpr (std::is_floating_point_v<T>) {
    result.as.f = value;
  } else if constexpr (std::is_signed_v<T>) {
    result.as.i = int64_t{value};
  } else {
    result.as.u = value;
  }
  return result;
}

template <class To>
To value_of(const vx_scalar& number) {
  if (is_float(number.type)) {
    return cast<To>(number.as.f);
  }
  return is_signed(number.type) ? cast<To>(number.as.i) : cast<To>(number.as.u);
}

inline vx_scalar converted(const vx_scalar& number, vx_type type) {
  return with_type(type, [&]<class T>(T) { return scalar(value_of<T>(number)); });
}

}  // namespace vx
