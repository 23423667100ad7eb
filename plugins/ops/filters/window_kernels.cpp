#include <bit>

#include <voxloom/sdk/passes.hpp>

#include "median_small.kernel.h"
#include "window.hpp"
#include "window_pick.kernel.h"

namespace filters {
namespace {

constexpr int64_t most_in_registers = 49;
/// A thread's loop turns in one launch. Drivers cut long ones short, or reset the display.
constexpr int64_t most_turns = 30'000;

vx::Bindings voxel_bindings(const vx::Call& call, const Window& window) {
  const vx::Passes pass(call, VX_NO_TYPE);
  return {{"Pixel", vx::type(call.input().type)},
          {"BORDER", window.border},
          {"width_in", pass.length_in(VX_X)},
          {"height_in", pass.length_in(VX_Y)},
          {"depth_in", pass.length_in(VX_Z)},
          {"width_out", pass.length_out(VX_X)},
          {"height_out", pass.length_out(VX_Y)},
          {"shift_x", pass.shift(VX_X)},
          {"shift_y", pass.shift(VX_Y)},
          {"shift_z", pass.shift(VX_Z)},
          {"source", vx::input()},
          {"target", vx::output()}};
}

void pick_by_bits(const vx::Call& call, const Window& window) {
  const int64_t bytes = vx::type_bytes(call.input().type);
  const int64_t row_count = std::ssize(window.rows);
  const int64_t rows_at_once = std::max<int64_t>(most_turns / (2 * window.radius[VX_X] + 3), 1);
  const int64_t bits_at_once = std::max<int64_t>(rows_at_once / row_count, 1);
  const int64_t bits = window.combine == COMBINE_MEDIAN ? 8 * bytes : 1;
  const bool one_launch = rows_at_once >= row_count && bits_at_once >= bits;
  const int64_t kept = one_launch ? 1 : vx::element_count(call.region());
  const auto keys = call.scratch<std::byte>(kept * bytes);
  const auto counts = call.scratch<uint32_t>(kept);
  const auto rows = call.upload(window.rows);
  const vx_type key_type = VX_UINT8 + 2 * std::countr_zero(static_cast<uint64_t>(bytes));
  const vx::Bindings same = voxel_bindings(call, window) + vx::Bindings{{"Key", vx::type(key_type)},
                                                                        {"COMBINE", window.combine},
                                                                        {"row_count", row_count},
                                                                        {"rank", window.size / 2},
                                                                        {"window", rows},
                                                                        {"kept_keys", keys},
                                                                        {"kept_counts", counts}};
  for (int64_t bit = bits - 1; bit >= 0; bit -= bits_at_once) {
    for (int64_t row = 0; row < row_count; row += rows_at_once) {
      call.progress(1 - static_cast<double>(bit + 1) / static_cast<double>(bits));
      call.launch(window_pick_kernel, vx::voxel_grid(call.region()),
                  same + vx::Bindings{{"first_bit", bit},
                                      {"last_bit", std::max<int64_t>(bit - bits_at_once + 1, 0)},
                                      {"first_row", row},
                                      {"end_row", std::min(row + rows_at_once, row_count)}});
    }
  }
}

}  // namespace

void pick_with_kernels(const vx::Call& call, const Window& window) {
  if (window.combine != COMBINE_MEDIAN || !is_box(call) || window.size > most_in_registers ||
      window.size == 1) {
    pick_by_bits(call, window);
    return;
  }
  call.launch(median_small_kernel, vx::voxel_grid(call.region()),
              voxel_bindings(call, window) + vx::Bindings{{"RADIUS_X", window.radius[VX_X]},
                                                          {"RADIUS_Y", window.radius[VX_Y]},
                                                          {"RADIUS_Z", window.radius[VX_Z]}});
}

}  // namespace filters
