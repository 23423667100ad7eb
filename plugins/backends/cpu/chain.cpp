#include "chain.hpp"

#include <array>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "chain.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Sixteen are slower, even where they fit.
constexpr size_t vectors_in_registers = 8;
constexpr int64_t prefetch_distance = 1024;

template <Action action, class V>
HWY_INLINE V acted(V value, V operand) {
  switch (action) {
    case Action::add: return hn::Add(value, operand);
    case Action::subtract: return hn::Sub(value, operand);
    case Action::subtract_from: return hn::Sub(operand, value);
    case Action::multiply: return hn::Mul(value, operand);
    case Action::square: return hn::Mul(value, value);
    case Action::divide: return hn::Div(value, operand);
    case Action::divide_into: return hn::Div(operand, value);
    case Action::negate: return hn::Neg(value);
    case Action::absolute: return hn::Abs(value);
    case Action::root: return hn::Sqrt(value);
    case Action::at_most: return hn::IfThenElse(hn::Le(operand, value), operand, value);
    default: return hn::IfThenElse(hn::Ge(operand, value), operand, value);
  }
}

/// Stores the lowest byte of every word, then the second of every word, and so on.
template <class D>
HWY_INLINE void store_across(D words, hn::Vec<D> value, uint8_t* target) {
  constexpr size_t lanes = hn::MaxLanes(D());
  alignas(16) static constexpr uint8_t turned[16] = {0, 4, 8,  12, 1, 5, 9,  13,
                                                     2, 6, 10, 14, 3, 7, 11, 15};
  static constexpr auto order = [] {
    std::array<int32_t, lanes> sources{};
    for (size_t lane = 0; lane < lanes; ++lane) {
      sources[lane] = static_cast<int32_t>(lane % (lanes / 4) * 4 + lane / (lanes / 4));
    }
    return sources;
  }();
  const hn::Repartition<uint8_t, D> bytes;
  value = hn::BitCast(
      words, hn::TableLookupBytes(hn::BitCast(bytes, value), hn::LoadDup128(bytes, turned)));
  value = hn::TableLookupLanes(value, hn::SetTableIndices(words, order.data()));
  hn::StoreU(hn::BitCast(bytes, value), bytes, target);
}

template <size_t width, class D>
struct Running {
  static constexpr size_t lanes = hn::MaxLanes(D());

  hn::Vec<D> values[width];

  template <Action action>
  HWY_INLINE void apply(const float* other, bool varies) {
    if (varies) {
#pragma GCC unroll 8
      for (size_t part = 0; part < width; ++part) {
        values[part] = acted<action>(values[part], hn::LoadU(D(), other + part * lanes));
      }
    } else {
      apply<action>(*other);
    }
  }

  template <Action action>
  HWY_INLINE void apply(float constant = 0) {
    const auto operand = hn::Set(D(), constant);
#pragma GCC unroll 8
    for (size_t part = 0; part < width; ++part) {
      values[part] = acted<action>(values[part], operand);
    }
  }

  template <bool swapped, bool or_equal>
  HWY_INLINE void compare(const float* other, uint8_t* truths) const {
    const hn::Rebind<uint32_t, D> words;
    const auto bit = [&](size_t part, uint32_t value) HWY_ATTR {
      const auto operand = hn::LoadU(D(), other + part * lanes);
      const auto left = swapped ? operand : values[part];
      const auto right = swapped ? values[part] : operand;
      const auto holds = or_equal ? hn::Le(left, right) : hn::Lt(left, right);
      return hn::IfThenElseZero(hn::RebindMask(words, holds), hn::Set(words, value));
    };
    if constexpr (width % 4 == 0 && lanes % 4 == 0) {
#pragma GCC unroll 2
      for (size_t part = 0; part < width; part += 4) {
        store_across(words,
                     hn::Or(hn::Or(bit(part, 1), bit(part + 1, 1U << 8)),
                            hn::Or(bit(part + 2, 1U << 16), bit(part + 3, 1U << 24))),
                     truths + part * lanes);
      }
    } else {
      const hn::Rebind<uint8_t, D> bytes;
      for (size_t part = 0; part < width; ++part) {
        hn::StoreU(hn::TruncateTo(bytes, bit(part, 1)), bytes, truths + part * lanes);
      }
    }
  }

  HWY_INLINE void run(const float* first, std::span<const Link> links, std::byte* const* at,
                      void* result, int64_t start) {
#pragma GCC unroll 8
    for (size_t part = 0; part < width; ++part) {
      values[part] = hn::LoadU(D(), first + start + part * lanes);
      if (part * lanes % 16 == 0) {
        __builtin_prefetch(first + start + part * lanes + prefetch_distance);
      }
    }
    uint8_t* const truths = static_cast<uint8_t*>(result) + start;
    for (const Link& link : links) {
      const float* other = reinterpret_cast<const float*>(at[link.other]) + start;
      switch (link.action) {
        case Action::add: apply<Action::add>(other, link.varies); break;
        case Action::subtract: apply<Action::subtract>(other, link.varies); break;
        case Action::subtract_from: apply<Action::subtract_from>(other, link.varies); break;
        case Action::multiply: apply<Action::multiply>(other, link.varies); break;
        case Action::square: apply<Action::square>(); break;
        case Action::divide: apply<Action::divide>(other, link.varies); break;
        case Action::divide_into: apply<Action::divide_into>(other, link.varies); break;
        case Action::at_most: apply<Action::at_most>(*other); break;
        case Action::at_least: apply<Action::at_least>(*other); break;
        case Action::negate: apply<Action::negate>(); break;
        case Action::absolute: apply<Action::absolute>(); break;
        case Action::root: apply<Action::root>(); break;
        case Action::is_less: return compare<false, false>(other, truths);
        case Action::is_less_or_equal: return compare<false, true>(other, truths);
        case Action::is_greater: return compare<true, false>(other, truths);
        case Action::is_greater_or_equal: return compare<true, true>(other, truths);
      }
    }
#pragma GCC unroll 8
    for (size_t part = 0; part < width; ++part) {
      hn::StoreU(values[part], D(), static_cast<float*>(result) + start + part * lanes);
    }
  }
};

/// Gives the first element that it leaves.
template <size_t width, class D>
int64_t sweep(const float* first, std::span<const Link> links, std::byte* const* at, void* result,
              int64_t start, int64_t count) {
  constexpr auto length = static_cast<int64_t>(width * Running<width, D>::lanes);
  for (; start + length <= count; start += length) {
    Running<width, D> running;
    running.run(first, links, at, result, start);
  }
  return start;
}

void run_all(const float* first, std::span<const Link> links, std::byte* const* at, void* result,
             int64_t count) {
  using Widest = hn::CappedTag<float, 16>;
  int64_t done = sweep<vectors_in_registers, Widest>(first, links, at, result, 0, count);
  done = sweep<1, Widest>(first, links, at, result, done, count);
  sweep<1, hn::CappedTag<float, 1>>(first, links, at, result, done, count);
}

}  // namespace
}  // namespace cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cpu {

HWY_EXPORT(run_all);

void run_chain(const void* first, std::span<const Link> links, std::byte* const* at, void* result,
               int64_t count) {
  HWY_DYNAMIC_DISPATCH(run_all)(static_cast<const float*>(first), links, at, result, count);
}

std::optional<Link> link_for(const vx_instruction& instruction, uint32_t running,
                             std::span<const vx_instruction> all) {
  const bool on_left = instruction.operands[0] == running;
  const uint32_t other = instruction.operands[on_left ? 1 : 0];
  const bool varies = all[other].opcode != VX_OP_CONSTANT;
  if (all[running].type != VX_FLOAT32) {
    return std::nullopt;
  }
  switch (instruction.opcode) {
    case VX_OP_NEGATE: return Link{Action::negate, running};
    case VX_OP_ABS: return Link{Action::absolute, running};
    case VX_OP_SQRT: return Link{Action::root, running};
    case VX_OP_MULTIPLY:
      return Link{other == running ? Action::square : Action::multiply, other, varies};
    default: break;
  }
  if (other == running) {
    return std::nullopt;
  }
  const bool is_bound = on_left && !varies && !std::isnan(all[other].constant.as.f);
  switch (instruction.opcode) {
    case VX_OP_ADD: return Link{Action::add, other, varies};
    case VX_OP_SUBTRACT:
      return Link{on_left ? Action::subtract : Action::subtract_from, other, varies};
    case VX_OP_DIVIDE: return Link{on_left ? Action::divide : Action::divide_into, other, varies};
    case VX_OP_MIN: return is_bound ? std::optional(Link{Action::at_most, other}) : std::nullopt;
    case VX_OP_MAX: return is_bound ? std::optional(Link{Action::at_least, other}) : std::nullopt;
    case VX_OP_LESS: return Link{on_left ? Action::is_less : Action::is_greater, other};
    case VX_OP_LESS_EQUAL:
      return Link{on_left ? Action::is_less_or_equal : Action::is_greater_or_equal, other};
    default: return std::nullopt;
  }
}

}  // namespace cpu
#endif
