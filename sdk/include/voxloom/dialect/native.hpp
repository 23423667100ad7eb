// The dialect's prelude for C++. Only the code that voxloom_add_plugin() generates includes it.
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstdint>

#include <voxloom/abi/kernel.h>
#include <voxloom/sdk/types.hpp>

using vx_stored_uint8 = uint8_t;
using vx_stored_int8 = int8_t;
using vx_stored_uint16 = uint16_t;
using vx_stored_int16 = int16_t;
using vx_stored_uint32 = uint32_t;
using vx_stored_int32 = int32_t;
using vx_stored_uint64 = uint64_t;
using vx_stored_int64 = int64_t;
using vx_stored_float32 = float;
using vx_stored_float64 = double;

#define VX_HAS_FLOAT64 1
#define VX_FUNCTION
#define VX_KERNEL void vx_main()
#define VX_CONTEXT
#define VX_PASS
#define VX_UNROLL
#define VX_EXACT
#define VX_STRUCT(name) struct name
#define VX_CAST(type, value) static_cast<type>(value)
#define VX_VECTOR(type) vx::dialect::Vector<type>

#define VX_GLOBAL_X vx_id[0]
#define VX_GLOBAL_Y vx_id[1]
#define VX_GLOBAL_Z vx_id[2]

#define VX_READ(name, index) vx::dialect::widen((name)[index])
#define VX_WRITE(name, index, value) ((name)[index] = (value))
#define VX_READ4(name, index) vx::dialect::read4((name) + (index))
#define VX_WRITE4(name, index, value) vx::dialect::write4((name) + (index), value)
#define VX_LOAD VX_READ
#define VX_STORE VX_WRITE
#define VX_LOAD4 VX_READ4
#define VX_STORE4 VX_WRITE4

#define VX_ATOMIC(name, index) std::atomic_ref((name)[index])
#define VX_ATOMIC_LOAD(name, index) VX_ATOMIC(name, index).load(std::memory_order_relaxed)
#define VX_ATOMIC_STORE(name, index, value) \
  VX_ATOMIC(name, index).store(value, std::memory_order_relaxed)
#define VX_ATOMIC_ADD(name, index, value) VX_ATOMIC(name, index).fetch_add(value)
#define VX_ATOMIC_OR(name, index, value) VX_ATOMIC(name, index).fetch_or(value)
#define VX_ATOMIC_MIN(name, index, value) \
  vx::dialect::replace_if(VX_ATOMIC(name, index), value, [&](auto old) { return old > (value); })
#define VX_ATOMIC_MAX(name, index, value) \
  vx::dialect::replace_if(VX_ATOMIC(name, index), value, [&](auto old) { return old < (value); })
#define VX_ATOMIC_CAS(name, index, expected, value)      \
  vx::dialect::replace_if(VX_ATOMIC(name, index), value, \
                          [&](auto old) { return old == (expected); })

#define vx_fma(a, b, c) ((a) * (b) + (c))
#define vx_divide(a, b) ((a) / (b))
#define vx_abs std::fabs
#define vx_sqrt std::sqrt
#define vx_floor std::floor
#define vx_ceil std::ceil
#define vx_round std::nearbyint
#define vx_isnan std::isnan
#define vx_exp std::exp
#define vx_log std::log
#define vx_sin std::sin
#define vx_cos std::cos
#define vx_tan std::tan
#define vx_atan2 std::atan2
#define vx_pow std::pow
#define vx_fmod std::fmod
#define vx_fast_divide(a, b) ((a) / (b))
#define vx_fast_sqrt std::sqrt
#define vx_fast_exp std::exp
#define vx_fast_log std::log
#define vx_fast_sin std::sin
#define vx_fast_cos std::cos

#define vx_popcount(word) std::popcount(uint32_t{word})
#define vx_lowest_bit(word) std::countr_zero(uint32_t{word})
#define vx_highest_bit(word) (31 - std::countl_zero(uint32_t{word}))
#define vx_float_bits std::bit_cast<uint32_t, float>
#define vx_bits_float std::bit_cast<float, uint32_t>
#define vx_double_bits std::bit_cast<uint64_t, double>
#define vx_bits_double std::bit_cast<double, uint64_t>

namespace vx::dialect {

/// The type in which a kernel holds a stored value.
template <class T>
using Register = std::conditional_t<(sizeof(T) >= 4), T,
                                    std::conditional_t<std::is_signed_v<T>, int32_t, uint32_t>>;

template <class T>
struct Vector {
  T x, y, z, w;
};

template <class T>
Register<T> widen(T value) {
  return value;
}

template <class T>
Vector<Register<T>> read4(const T* data) {
  return {data[0], data[1], data[2], data[3]};
}

template <class T>
void write4(T* data, const Vector<Register<T>>& values) {
  data[0] = static_cast<T>(values.x);
  data[1] = static_cast<T>(values.y);
  data[2] = static_cast<T>(values.z);
  data[3] = static_cast<T>(values.w);
}

template <class T, class Condition>
T replace_if(std::atomic_ref<T> target, std::type_identity_t<T> value, const Condition& condition) {
  T old = target.load();
  while (condition(old) && !target.compare_exchange_weak(old, value)) {
  }
  return old;
}

/// The base of each kernel's class.
struct Thread {
  using uint = uint32_t;
  using int64 = int64_t;
  using uint64 = uint64_t;

  template <class T>
  static T min(T a, T b) {
    return std::min(a, b);
  }
  template <class T>
  static T max(T a, T b) {
    return std::max(a, b);
  }

#include <voxloom/dialect/library.kernel>

  const vx_native_value* vx_values;
  int vx_id[3];
};

template <class Kernel>
void run(const vx_native_value* values, const int32_t* first, const int32_t* last) {
  Kernel kernel{{values, {}}};
  for (int z = first[2]; z < last[2]; ++z) {
    for (int y = first[1]; y < last[1]; ++y) {
      for (int x = first[0]; x < last[0]; ++x) {
        kernel.vx_id[0] = x;
        kernel.vx_id[1] = y;
        kernel.vx_id[2] = z;
        kernel.vx_main();
      }
    }
  }
}

}  // namespace vx::dialect
