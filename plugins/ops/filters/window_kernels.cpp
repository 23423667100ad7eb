#include <bit>

#include "rank_network.hpp"
#include "voxels.hpp"
#include "window.hpp"
#include "window_network.kernel.h"
#include "window_pick.kernel.h"
#include "window_runs.kernel.h"

namespace filters {
namespace {

/// All that window_keys.kernel declares.
vx::Bindings key_bindings(const vx::Call& call, const Window& window) {
  const auto bytes = static_cast<uint64_t>(vx::type_bytes(call.input().type));
  return voxel_bindings(call, call.input().type, window.border, call.region()) +
         vx::Bindings{{"Key", vx::type(VX_UINT8 + 2 * std::countr_zero(bytes))},
                      {"COMBINE", window.combine},
                      {"source", vx::input()},
                      {"target", vx::output()}};
}

int64_t widened_bytes(const vx::Step& step, const vx_region& region) {
  return vx::element_count(grown(region, {step.per_axis<int64_t>("radius")[VX_X], 0, 0})) *
         vx::type_bytes(step.input().type);
}

void pick_by_runs(const vx::Call& call, const Window& window) {
  auto earlier = call.scratch<std::byte>(widened_bytes(call, call.region()));
  auto later = call.scratch<std::byte>(earlier.size());
  const auto rows = call.upload(window.rows);
  const int64_t row_count = std::ssize(window.rows);
  int64_t earlier_reach = window.radius[VX_X];
  for (int64_t first = 0; first < row_count || earlier_reach > 0;) {
    call.progress(static_cast<double>(first) / static_cast<double>(row_count));
    const int64_t reach = first < row_count ? window.rows[first].reach : 0;
    int64_t end = first;
    while (end < std::min(row_count, first + most_turns) && window.rows[end].reach == reach) {
      ++end;
    }
    const vx_region part = grown(call.region(), {reach, 0, 0});
    const bool is_last = end == row_count && reach == 0;
    call.launch(window_runs_kernel, vx::voxel_grid(part),
                voxel_bindings(call, call.input().type, window.border, part) +
                    vx::Bindings{{"COMBINE", window.combine},
                                 {"growth", earlier_reach - reach},
                                 {"first_row", first},
                                 {"end_row", end},
                                 {"window", rows},
                                 {"earlier", earlier},
                                 {"source", vx::input()},
                                 {"target", is_last ? vx::output() : vx::Bound(later)}});
    std::swap(earlier, later);
    earlier_reach = reach;
    first = end;
  }
}

void pick_by_bits(const vx::Call& call, const Window& window) {
  const int64_t bytes = vx::type_bytes(call.input().type);
  const int64_t row_count = std::ssize(window.rows);
  const int64_t rows_at_once = std::max<int64_t>(most_turns / (2 * window.radius[VX_X] + 3), 1);
  const int64_t bits_at_once = std::max<int64_t>(rows_at_once / row_count, 1);
  const int64_t bits = window.combine == COMBINE_RANK ? 8 * bytes : 1;
  const bool one_launch = rows_at_once >= row_count && bits_at_once >= bits;
  const int64_t kept = one_launch ? 1 : vx::element_count(call.region());
  const auto keys = call.scratch<std::byte>(kept * bytes);
  const auto counts = call.scratch<uint32_t>(kept);
  const auto rows = call.upload(window.rows);
  const vx::Bindings same = key_bindings(call, window) + vx::Bindings{{"row_count", row_count},
                                                                      {"rank", window.rank},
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

/// Whether a window fits a thread's registers. Drivers for CPUs compile long kernels slowly.
bool goes_by_network(const vx::Call& call, const Window& window) {
  const bool has_room =
      (call.device().flags & VX_DEVICE_GPU) != 0 && vx::type_bytes(call.input().type) <= 4;
  return window.combine == COMBINE_RANK && window.size <= (has_room ? 125 : 49);
}

struct NetworkKernel {
  Window window;
  bool has_nans;
  std::array<int64_t, 3> tile;
  std::string text;
};

/// Writing the text may take longer than running it, so each thread keeps its last.
const NetworkKernel& network_kernel(const Window& window, bool has_nans) {
  thread_local NetworkKernel last{};
  if (last.window != window || last.has_nans != has_nans) {
    const int64_t height = window.radius[VX_Z] == 0 ? 4 : (window.size <= 49 ? 2 : 1);
    const RankNetwork network = rank_network(window, height, 4, has_nans);
    last = {window, has_nans, network.tile,
            macro_of("NETWORK", network) + window_network_kernel.text};
  }
  return last;
}

void pick_by_network(const vx::Call& call, const Window& window) {
  const NetworkKernel& network = network_kernel(window, vx::is_float(call.input().type));
  vx_kernel kernel = window_network_kernel;
  kernel.text = network.text.c_str();
  vx_region tiles = call.region();
  for (const int axis : {VX_Y, VX_Z}) {
    tiles.extent[axis] = vx::divide_up(tiles.extent[axis], network.tile[axis]);
  }
  call.launch(kernel, vx::voxel_grid(tiles),
              key_bindings(call, window) + vx::Bindings{{"TILE_HEIGHT", network.tile[VX_Y]},
                                                        {"TILE_DEPTH", network.tile[VX_Z]},
                                                        {"depth_out", call.region().extent[VX_Z]}});
}

}  // namespace

int64_t window_scratch(const vx::Step& step, int combine, const vx_device_info& device,
                       const vx_region& region) {
  const auto [x, y, z] = step.per_axis<int64_t>("radius");
  // Only windows that take several launches keep anything between them.
  if ((device.flags & VX_DEVICE_NATIVE) != 0 ||
      (2 * x + 3) * (2 * y + 1) * (2 * z + 1) <= (combine == COMBINE_RANK ? 400 : 125)) {
    return 0;
  }
  return combine == COMBINE_RANK
             ? vx::element_count(region) * (vx::type_bytes(step.input().type) + 4)
             : 2 * widened_bytes(step, region);
}

void pick_with_kernels(const vx::Call& call, const Window& window) {
  if (window.goes_by_runs()) {
    pick_by_runs(call, window);
  } else if (goes_by_network(call, window)) {
    pick_by_network(call, window);
  } else {
    pick_by_bits(call, window);
  }
}

}  // namespace filters
