// Highway's functions are accurate within a range of arguments. A lane outside it is computed again
// by the C library, which also gives the special values.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "primitives.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vector_math.cpp"
#include <hwy/foreach_target.h>
// The order matters.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class D, class V>
HWY_INLINE auto within(D d, V value, double low, double high) {
  using T = hn::TFromD<D>;
  return hn::And(hn::Gt(value, hn::Set(d, static_cast<T>(low))),
                 hn::Lt(value, hn::Set(d, static_cast<T>(high))));
}

// Each function has a `vector` form, the lanes for which that `holds`, and a `scalar` form.
// A long one has its first argument `prepared` in a loop of its own, since short loops overlap
// more.

struct Exp {
  template <class D, class V>
  static HWY_INLINE auto holds(D d, V a, V) {
    return sizeof(hn::TFromD<D>) == 4 ? within(d, a, -87, 87) : within(d, a, -700, 700);
  }
  template <class D, class V>
  static HWY_INLINE V vector(D d, V a, V) {
    return hn::Exp(d, a);
  }
  static double scalar(double a, double) { return std::exp(a); }
};

struct Log {
  template <class D, class V>
  static HWY_INLINE auto holds(D d, V a, V) {
    return within(d, a, 1e-37, 1e38);
  }
  template <class D, class V>
  static HWY_INLINE V vector(D d, V a, V) {
    return hn::Log(d, a);
  }
  static double scalar(double a, double) { return std::log(a); }
};

template <uint32_t opcode>
struct Trigonometric {
  template <class D, class V>
  static HWY_INLINE auto holds(D d, V a, V) {
    return within(d, a, -30000, 30000);
  }
  template <class D, class V>
  static HWY_INLINE V vector(D d, V a, V) {
    if constexpr (opcode == VX_OP_TAN) {
      return hn::Div(hn::Sin(d, a), hn::Cos(d, a));
    }
    return opcode == VX_OP_SIN ? hn::Sin(d, a) : hn::Cos(d, a);
  }
  static double scalar(double a, double) {
    return opcode == VX_OP_TAN ? std::tan(a) : opcode == VX_OP_SIN ? std::sin(a) : std::cos(a);
  }
};

struct Atan2 {
  template <class D, class V>
  static HWY_INLINE auto holds(D d, V y, V x) {
    return hn::And(within(d, y, -1e18, 1e18), within(d, hn::Abs(x), 1e-18, 1e18));
  }
  template <class D, class V>
  static HWY_INLINE V vector(D d, V y, V x) {
    const V angle = hn::Atan(d, hn::Div(y, x));
    const V half_turn = hn::CopySign(hn::Set(d, std::numbers::pi_v<hn::TFromD<D>>), y);
    return hn::IfThenElse(hn::Lt(x, hn::Zero(d)), hn::Add(angle, half_turn), angle);
  }
  static double scalar(double y, double x) { return std::atan2(y, x); }
};

/// For float32 values in float64 lanes, whose spare digits absorb the error of the logarithm.
struct Power {
  template <class D, class V>
  static HWY_INLINE auto holds(D d, V a, V b) {
    return hn::And(within(d, a, 1e-18, 1e18), within(d, b, -16.5, 16.5));
  }
  template <class D, class V>
  static HWY_INLINE V prepared(D d, V a) {
    return hn::Log(d, a);
  }
  template <class D, class V>
  static HWY_INLINE V vector(D d, V logarithm, V b) {
    const V limit = hn::Set(d, sizeof(hn::TFromD<D>) == 4 ? 87 : 700);
    return hn::Exp(d, hn::Min(hn::Max(hn::Mul(b, logarithm), hn::Neg(limit)), limit));
  }
  static double scalar(double a, double b) { return std::pow(a, b); }
};

/// Likewise: there the product of a small quotient and the divisor is exact.
struct Modulo {
  template <class D, class V>
  static HWY_INLINE auto holds(D d, V a, V b) {
    return hn::And(within(d, hn::Div(a, b), -0x1p23, 0x1p23), within(d, b, -1e39, 1e39));
  }
  template <class D, class V>
  static HWY_INLINE V vector(D, V a, V b) {
    return hn::Sub(a, hn::Mul(hn::Floor(hn::Div(a, b)), b));
  }
  static double scalar(double a, double b) {
    const double rest = std::fmod(a, b);
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
  }
};

template <class Function, class Stored, class Lane, bool unary, bool checked>
void vectors(const void* first, const void* second, const void*, void* result, int64_t count) {
  const hn::ScalableTag<Lane> d;
  const auto lanes = static_cast<int64_t>(hn::Lanes(d));
  constexpr int64_t batch = 256;
  HWY_ALIGN Lane a[batch];
  HWY_ALIGN Lane b[batch];
  HWY_ALIGN Lane values[batch];
  for (int64_t done = 0; done < count; done += batch) {
    const int64_t length = std::min(batch, count - done);
    const int64_t padded = (length + lanes - 1) / lanes * lanes;
    const Stored* const first_part = static_cast<const Stored*>(first) + done;
    const Stored* const second_part =
        unary ? first_part : static_cast<const Stored*>(second) + done;
    for (int64_t index = 0; index < length; ++index) {
      a[index] = first_part[index];
      b[index] = second_part[index];
    }
    std::fill(a + length, a + padded, 1);
    std::fill(b + length, b + padded, 1);
    const Lane* arguments = a;
    if constexpr (requires { Function::prepared(d, hn::Zero(d)); }) {
      for (int64_t index = 0; index < padded; index += lanes) {
        hn::Store(Function::prepared(d, hn::Load(d, a + index)), d, values + index);
      }
      arguments = values;
    }
    for (int64_t index = 0; index < padded; index += lanes) {
      const auto x = hn::Load(d, a + index);
      const auto y = hn::Load(d, b + index);
      hn::Store(Function::vector(d, hn::Load(d, arguments + index), y), d, values + index);
      if (const auto holds = Function::holds(d, x, y); checked && !hn::AllTrue(d, holds)) {
        HWY_ALIGN Lane good[hn::MaxLanes(d)];
        hn::Store(hn::IfThenElseZero(holds, hn::Set(d, 1)), d, good);
        for (int64_t lane = index; lane < index + lanes; ++lane) {
          values[lane] =
              good[lane - index] != 0 ? values[lane] : Function::scalar(a[lane], b[lane]);
        }
      }
    }
    for (int64_t index = 0; index < length; ++index) {
      static_cast<Stored*>(result)[done + index] = static_cast<Stored>(values[index]);
    }
  }
}

template <class Function>
void scalars(const void* a, const void* b, const void*, void* result, int64_t count) {
  for (int64_t index = 0; index < count; ++index) {
    static_cast<double*>(result)[index] = Function::scalar(static_cast<const double*>(a)[index],
                                                           static_cast<const double*>(b)[index]);
  }
}

template <class Function, bool unary = true>
Primitive in_own_type(const vx_instruction& instruction) {
  if (instruction.type == VX_FLOAT64) {
    return vectors<Function, double, double, unary, true>;
  }
  return instruction.flags != 0 ? vectors<Function, float, float, unary, false>
                                : vectors<Function, float, float, unary, true>;
}

Primitive find_function(const vx_instruction& instruction) {
  const bool wide = instruction.type == VX_FLOAT64;
  switch (instruction.opcode) {
    case VX_OP_EXP: return in_own_type<Exp>(instruction);
    case VX_OP_LOG: return in_own_type<Log>(instruction);
    case VX_OP_SIN: return in_own_type<Trigonometric<VX_OP_SIN>>(instruction);
    case VX_OP_COS: return in_own_type<Trigonometric<VX_OP_COS>>(instruction);
    case VX_OP_TAN: return in_own_type<Trigonometric<VX_OP_TAN>>(instruction);
    case VX_OP_ATAN2:
      return wide ? vectors<Atan2, double, double, false, true>
                  : vectors<Atan2, float, float, false, true>;
    case VX_OP_POWER:
      if (!wide && instruction.flags != 0) {
        return vectors<Power, float, float, false, true>;
      }
      return wide ? scalars<Power> : vectors<Power, float, double, false, true>;
    case VX_OP_MODULO: return wide ? scalars<Modulo> : vectors<Modulo, float, double, false, true>;
    default: return nullptr;
  }
}

}  // namespace
}  // namespace cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cpu {

HWY_EXPORT(find_function);

Primitive find_math_primitive(const vx_instruction& instruction) {
  const bool is_float = instruction.type == VX_FLOAT32 || instruction.type == VX_FLOAT64;
  return is_float ? HWY_DYNAMIC_DISPATCH(find_function)(instruction) : nullptr;
}

}  // namespace cpu
#endif
