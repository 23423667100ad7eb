// Runs float32 instructions that each take the one before's result, with those results in
// registers. That is the usual shape of fused steps, and it saves a store and a load for each.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include <voxloom/abi/evaluator.h>

namespace cpu {

/// What a link does to the running value. The comparisons end a chain, with truths.
enum class Action {
  add,
  subtract,
  subtract_from,
  multiply,
  square,
  divide,
  divide_into,
  at_most,
  at_least,
  negate,
  absolute,
  root,
  is_less,
  is_less_or_equal,
  is_greater,
  is_greater_or_equal
};

struct Link {
  Action action;
  /// The instruction that gives its other operand.
  uint32_t other;
  /// False for a constant, of which one value is enough.
  bool varies = true;
};

/// The link that does `instruction` to the result of `running`, if there is one.
std::optional<Link> link_for(const vx_instruction& instruction, uint32_t running,
                             std::span<const vx_instruction> all);

/// `at` has the address of each instruction's values. The result may take an operand's place.
void run_chain(const void* first, std::span<const Link> links, std::byte* const* at, void* result,
               int64_t count);

}  // namespace cpu
