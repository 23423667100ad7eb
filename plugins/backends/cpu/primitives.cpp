// Plain loops, which the compiler vectorises for each of Highway's targets.
#include "primitives.hpp"

#include <voxloom/sdk/types.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "primitives.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cpu::HWY_NAMESPACE {
namespace {

template <class To, class From>
HWY_INLINE To converted(From value) {
  using Limits = std::numeric_limits<To>;
  if constexpr (std::is_floating_point_v<To>) {
    return static_cast<To>(value);
  } else if constexpr (std::is_floating_point_v<From>) {
    // Without branches, and never converting what lies out of range.
    constexpr auto end = static_cast<From>((Limits::max() >> 1) + 1) * 2;
    const From rounded = __builtin_isnan(value) ? From{0} : std::nearbyint(value);
    const From above_lowest = rounded > static_cast<From>(Limits::min()) ? rounded : Limits::min();
    using Wide = std::conditional_t<(sizeof(To) < 4), int32_t, To>;
    const auto inside = static_cast<Wide>(rounded < end ? above_lowest : From{0});
    return static_cast<To>(rounded < end ? inside : Wide{Limits::max()});
  } else {
    constexpr From highest = std::cmp_less(Limits::max(), std::numeric_limits<From>::max())
                                 ? static_cast<From>(Limits::max())
                                 : std::numeric_limits<From>::max();
    constexpr From lowest = std::cmp_greater(Limits::min(), std::numeric_limits<From>::min())
                                ? static_cast<From>(Limits::min())
                                : std::numeric_limits<From>::min();
    const From capped = value < highest ? value : highest;
    return static_cast<To>(capped > lowest ? capped : lowest);
  }
}

template <uint32_t opcode, class T>
HWY_INLINE auto result_of(T a, T b) {
  if constexpr (opcode == VX_OP_MIN) {
    return (a < b) | (a != a) ? a : b;  // NOLINT(misc-redundant-expression): true for a NaN.
  } else if constexpr (opcode == VX_OP_MAX) {
    return (a > b) | (a != a) ? a : b;  // NOLINT(misc-redundant-expression)
  } else if constexpr (opcode == VX_OP_LESS) {
    return static_cast<uint8_t>(a < b);
  } else if constexpr (opcode == VX_OP_LESS_EQUAL) {
    return static_cast<uint8_t>(a <= b);
  } else if constexpr (opcode == VX_OP_EQUAL) {
    return static_cast<uint8_t>(a == b);
  } else if constexpr (opcode == VX_OP_NOT_EQUAL) {
    return static_cast<uint8_t>(a != b);
  } else if constexpr (opcode == VX_OP_AND) {
    return static_cast<T>(a & b);
  } else if constexpr (opcode == VX_OP_OR) {
    return static_cast<T>(a | b);
  } else if constexpr (opcode == VX_OP_ADD) {
    return a + b;
  } else if constexpr (opcode == VX_OP_SUBTRACT) {
    return a - b;
  } else if constexpr (opcode == VX_OP_MULTIPLY) {
    return a * b;
  } else {
    return a / b;
  }
}

template <uint32_t opcode, class T>
HWY_INLINE T result_of(T a) {
  if constexpr (opcode == VX_OP_NEGATE) {
    return -a;
  } else if constexpr (opcode == VX_OP_ABS) {
    return std::fabs(a);
  } else if constexpr (opcode == VX_OP_SQRT) {
    return std::sqrt(a);
  } else if constexpr (opcode == VX_OP_FLOOR) {
    return std::floor(a);
  } else if constexpr (opcode == VX_OP_CEIL) {
    return std::ceil(a);
  } else {
    return std::nearbyint(a);
  }
}

template <class To, class From>
void cast(const void* HWY_RESTRICT a, const void*, const void*, void* HWY_RESTRICT result,
          int64_t count) {
  for (int64_t index = 0; index < count; ++index) {
    static_cast<To*>(result)[index] = converted<To>(static_cast<const From*>(a)[index]);
  }
}

template <uint32_t opcode, class T>
void unary(const void* HWY_RESTRICT a, const void*, const void*, void* HWY_RESTRICT result,
           int64_t count) {
  for (int64_t index = 0; index < count; ++index) {
    static_cast<T*>(result)[index] = result_of<opcode>(static_cast<const T*>(a)[index]);
  }
}

template <uint32_t opcode, class T>
void binary(const void* a, const void* b, const void*, void* HWY_RESTRICT result, int64_t count) {
  using Result = decltype(result_of<opcode>(T{}, T{}));
  for (int64_t index = 0; index < count; ++index) {
    static_cast<Result*>(result)[index] =
        result_of<opcode>(static_cast<const T*>(a)[index], static_cast<const T*>(b)[index]);
  }
}

template <class T>
void select(const void* truths, const void* a, const void* b, void* HWY_RESTRICT result,
            int64_t count) {
  for (int64_t index = 0; index < count; ++index) {
    const T if_true = static_cast<const T*>(a)[index];
    const T if_false = static_cast<const T*>(b)[index];
    static_cast<T*>(result)[index] =
        static_cast<const uint8_t*>(truths)[index] != 0 ? if_true : if_false;
  }
}

template <class T>
Primitive float_primitive(uint32_t opcode) {
  switch (opcode) {
    case VX_OP_ADD: return binary<VX_OP_ADD, T>;
    case VX_OP_SUBTRACT: return binary<VX_OP_SUBTRACT, T>;
    case VX_OP_MULTIPLY: return binary<VX_OP_MULTIPLY, T>;
    case VX_OP_DIVIDE: return binary<VX_OP_DIVIDE, T>;
    case VX_OP_NEGATE: return unary<VX_OP_NEGATE, T>;
    case VX_OP_ABS: return unary<VX_OP_ABS, T>;
    case VX_OP_SQRT: return unary<VX_OP_SQRT, T>;
    case VX_OP_FLOOR: return unary<VX_OP_FLOOR, T>;
    case VX_OP_CEIL: return unary<VX_OP_CEIL, T>;
    case VX_OP_ROUND: return unary<VX_OP_ROUND, T>;
    default: return nullptr;
  }
}

template <class T>
Primitive primitive_on(const vx_instruction& instruction) {
  switch (instruction.opcode) {
    case VX_OP_CAST:
      return vx::with_type(instruction.type, []<class To>(To) -> Primitive { return cast<To, T>; });
    case VX_OP_SELECT: return select<T>;
    case VX_OP_MIN: return binary<VX_OP_MIN, T>;
    case VX_OP_MAX: return binary<VX_OP_MAX, T>;
    case VX_OP_LESS: return binary<VX_OP_LESS, T>;
    case VX_OP_LESS_EQUAL: return binary<VX_OP_LESS_EQUAL, T>;
    case VX_OP_EQUAL: return binary<VX_OP_EQUAL, T>;
    case VX_OP_NOT_EQUAL: return binary<VX_OP_NOT_EQUAL, T>;
    case VX_OP_AND: return binary<VX_OP_AND, uint8_t>;
    case VX_OP_OR: return binary<VX_OP_OR, uint8_t>;
    default:
      if constexpr (std::is_floating_point_v<T>) {
        return float_primitive<T>(instruction.opcode);
      }
      return nullptr;
  }
}

Primitive find_plain_primitive(const vx_instruction& instruction, vx_type type) {
  return vx::with_type(type, [&]<class T>(T) { return primitive_on<T>(instruction); });
}

int64_t this_target() { return HWY_TARGET; }

}  // namespace
}  // namespace cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cpu {

HWY_EXPORT(find_plain_primitive);
HWY_EXPORT(this_target);

Primitive find_primitive(const vx_instruction& instruction, vx_type first_operand) {
  const vx_type type = instruction.opcode == VX_OP_SELECT ? instruction.type : first_operand;
  const Primitive plain = HWY_DYNAMIC_DISPATCH(find_plain_primitive)(instruction, type);
  return plain != nullptr ? plain : find_math_primitive(instruction);
}

int64_t vector_target() { return HWY_DYNAMIC_DISPATCH(this_target)(); }

}  // namespace cpu
#endif
