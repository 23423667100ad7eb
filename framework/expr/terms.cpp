#include "expr/terms.hpp"

#include <algorithm>

#include <voxloom/sdk/types.hpp>

namespace voxloom::host {
namespace {

struct Range {
  Literal low;
  Literal high;
};

Range range_of(vx_type type) {
  return vx::with_type(type, []<class T>(T) {
    return Range{static_cast<Literal>(std::numeric_limits<T>::lowest()),
                 static_cast<Literal>(std::numeric_limits<T>::max())};
  });
}

/// The smallest integer type that holds the range, or VX_NO_TYPE.
vx_type integer_type_for(const Range& range) {
  for (vx_type type = VX_UINT8; type <= VX_INT64; ++type) {
    if (range_of(type).low <= range.low && range.high <= range_of(type).high) {
      return type;
    }
  }
  return VX_NO_TYPE;
}

bool is_whole(Literal value) {
  return value == std::floor(value) && integer_type_for({value, value}) != VX_NO_TYPE;
}

Term known(bool truth) { return {.literal = truth ? 1 : 0, .truth = true}; }

Literal folded(uint32_t opcode, Literal a, Literal b) {
  switch (opcode) {
    case VX_OP_ADD: return a + b;
    case VX_OP_SUBTRACT: return a - b;
    case VX_OP_MULTIPLY: return a * b;
    case VX_OP_DIVIDE: return a / b;
    case VX_OP_MODULO: {
      const Literal rest = std::fmod(a, b);
      return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
    }
    case VX_OP_POWER: return std::pow(a, b);
    case VX_OP_ATAN2: return std::atan2(a, b);
    case VX_OP_NEGATE: return 0 - a;
    case VX_OP_ABS: return std::fabs(a);
    case VX_OP_SQRT: return std::sqrt(a);
    case VX_OP_EXP: return std::exp(a);
    case VX_OP_LOG: return std::log(a);
    case VX_OP_SIN: return std::sin(a);
    case VX_OP_COS: return std::cos(a);
    case VX_OP_TAN: return std::tan(a);
    case VX_OP_FLOOR: return std::floor(a);
    case VX_OP_CEIL: return std::ceil(a);
    default: return std::nearbyint(a);
  }
}

bool holds(uint32_t opcode, Literal a, Literal b) {
  switch (opcode) {
    case VX_OP_LESS: return a < b;
    case VX_OP_LESS_EQUAL: return a <= b;
    case VX_OP_EQUAL: return a == b;
    default: return a != b;
  }
}

}  // namespace

Literal literal_of(const vx_scalar& number) {
  return vx::with_type(number.type,
                       [&]<class T>(T) { return static_cast<Literal>(vx::value_of<T>(number)); });
}

vx_type Terms::type_of(const Term& term) const {
  if (!term.literal) {
    return builder_.at(term.instruction).type;
  }
  return is_whole(*term.literal) ? integer_type_for({*term.literal, *term.literal}) : VX_FLOAT32;
}

vx_type Terms::real_type_of(const Term& term) const {
  return term.literal || term.small ? VX_FLOAT32 : vx::real_type(type_of(term));
}

vx_type Terms::common_type(const Term& a, const Term& b) const {
  const vx_type real = std::max(real_type_of(a), real_type_of(b));
  if (vx::is_float(type_of(a)) || vx::is_float(type_of(b))) {
    return real;
  }
  const auto range = [&](const Term& term) {
    return term.literal ? Range{*term.literal, *term.literal} : range_of(type_of(term));
  };
  const vx_type both = integer_type_for(
      {std::min(range(a).low, range(b).low), std::max(range(a).high, range(b).high)});
  return both != VX_NO_TYPE ? both : VX_FLOAT64;
}

uint32_t Terms::as(const Term& term, vx_type type) {
  if (!term.literal) {
    return builder_.cast(term.instruction, type);
  }
  return builder_.constant(
      vx::with_type(type, [&]<class T>(T) { return vx::scalar(vx::cast<T>(*term.literal)); }));
}

Term Terms::arithmetic(uint32_t opcode, std::span<const Term> operands) {
  const Term& a = operands.front();
  const Term& b = operands.back();
  if (a.literal && b.literal) {
    const Literal exact = folded(opcode, *a.literal, *b.literal);
    return {is_whole(exact) ? exact : static_cast<double>(exact)};
  }
  if (opcode == VX_OP_POWER && b.literal == 2) {
    return arithmetic(VX_OP_MULTIPLY, std::array{a, a});
  }
  const vx_type type = std::max(real_type_of(a), real_type_of(b));
  const std::array<uint32_t, 3> cast = {as(a, type), operands.size() > 1 ? as(b, type) : 0};
  return {.instruction =
              builder_.emit(opcode, type, cast, fast_math_ ? VX_INSTRUCTION_FAST_MATH : 0U)};
}

Term Terms::comparison(uint32_t opcode, const Term& a, const Term& b, vx_type type) {
  return {.instruction = builder_.emit(opcode, VX_UINT8, {as(a, type), as(b, type)}),
          .truth = true};
}

Term Terms::compare_with_literal(uint32_t opcode, const Term& a, const Term& b) {
  const vx_type type = type_of(a.literal ? b : a);
  const Literal value = a.literal ? *a.literal : *b.literal;
  const Range range = range_of(type);
  if (opcode == VX_OP_EQUAL || opcode == VX_OP_NOT_EQUAL) {
    const bool possible = is_whole(value) && range.low <= value && value <= range.high;
    return possible ? comparison(opcode, a, b, type) : known(opcode == VX_OP_NOT_EQUAL);
  }
  const auto at = [&](Literal end) {
    return holds(opcode, a.literal.value_or(end), b.literal.value_or(end));
  };
  if (at(range.low) == at(range.high)) {
    return known(at(range.low));
  }
  // Both 0.5 <= v and 0 < v are 1 <= v, so that all levels share one compiled kernel.
  if (a.literal) {
    const Term least{opcode == VX_OP_LESS ? std::floor(value) + 1 : std::ceil(value)};
    return comparison(VX_OP_LESS_EQUAL, least, b, type);
  }
  const Term most{opcode == VX_OP_LESS ? std::ceil(value) - 1 : std::floor(value)};
  return comparison(VX_OP_LESS_EQUAL, a, most, type);
}

/// No type holds both a uint64 and a negative number.
Term Terms::compare_mixed_signs(uint32_t opcode, const Term& a, const Term& b) {
  const bool first_is_signed = vx::is_signed(type_of(a));
  const Term negative = compare(VX_OP_LESS, first_is_signed ? a : b, {0});
  const bool if_negative = first_is_signed ? holds(opcode, -1, 0) : holds(opcode, 0, -1);
  Term result = select(negative, known(if_negative), comparison(opcode, a, b, VX_UINT64));
  result.truth = true;
  return result;
}

Term Terms::compare(uint32_t opcode, const Term& a, const Term& b) {
  if (a.literal && b.literal) {
    return known(holds(opcode, *a.literal, *b.literal));
  }
  const auto is_integer = [&](const Term& term) {
    return !term.literal && !vx::is_float(type_of(term));
  };
  if ((a.literal && is_integer(b)) || (b.literal && is_integer(a))) {
    return compare_with_literal(opcode, a, b);
  }
  const vx_type type = common_type(a, b);
  if (is_integer(a) && is_integer(b) && vx::is_float(type)) {
    return compare_mixed_signs(opcode, a, b);
  }
  return comparison(opcode, a, b, type);
}

Term Terms::truth_of(const Term& term) {
  return term.truth ? term : compare(VX_OP_NOT_EQUAL, term, {0});
}

Term Terms::logic(uint32_t opcode, const Term& a, const Term& b) {
  const Term first = truth_of(a);
  const Term second = truth_of(b);
  const Literal neutral = opcode == VX_OP_AND ? 1 : 0;
  if (first.literal) {
    return first.literal == neutral ? second : first;
  }
  if (second.literal) {
    return second.literal == neutral ? first : second;
  }
  return comparison(opcode, first, second, VX_UINT8);
}

Term Terms::extreme(uint32_t opcode, const Term& a, const Term& b) {
  if (a.literal && b.literal) {
    const bool first = (opcode == VX_OP_MIN) == (*a.literal < *b.literal);
    return std::isnan(*a.literal) || (first && !std::isnan(*b.literal)) ? a : b;
  }
  if (a.literal) {
    return extreme(opcode, b, a);
  }
  if (b.literal && !vx::is_float(type_of(a))) {
    const Range range = range_of(type_of(a));
    if (opcode == VX_OP_MIN ? *b.literal >= range.high : *b.literal <= range.low) {
      return a;  // A bound that no value passes does not widen the type.
    }
  }
  const vx_type type = common_type(a, b);
  return {.instruction = builder_.emit(opcode, type, {as(a, type), as(b, type)}),
          .small = !vx::is_float(type) && a.small && (b.small || b.literal)};
}

Term Terms::select(const Term& condition, const Term& a, const Term& b) {
  const vx_type type = common_type(a, b);
  const Term truth = truth_of(condition);
  if (truth.literal) {
    return cast(truth.literal == 0 ? b : a, type);
  }
  return {.instruction =
              builder_.emit(VX_OP_SELECT, type, {truth.instruction, as(a, type), as(b, type)})};
}

}  // namespace voxloom::host
