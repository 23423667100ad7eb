// Sorting an input's finite values on a device that compiles kernels.
#pragma once

#include <voxloom/sdk/call.hpp>

namespace intensity {

/// The box of that size at the start of an input's region.
struct InputBox {
  uint32_t input;
  std::array<int64_t, 3> size;
};

struct Sorted {
  /// In the type of the call's output. The first `count` are the values.
  vx::Scratch<std::byte> values;
  int64_t count;
};

Sorted sort_finite(const vx::Call& call, const InputBox& box);
/// The size of the result for a region. Sorting takes as much again.
int64_t sorted_bytes(const vx_region& region, vx_type type);

}  // namespace intensity
