// Filters that pick one value of a window of any shape.
#pragma once

#include <voxloom/sdk/operation.hpp>

#include "combine.kernel"

namespace filters {

/// The offsets from -reach to reach along x, at one offset along y and z.
struct WindowRow {
  int32_t y;
  int32_t z;
  int32_t reach;

  bool operator==(const WindowRow&) const = default;
};

struct Window {
  std::array<int64_t, 3> radius;
  /// From the longest to the shortest.
  std::vector<WindowRow> rows;
  int64_t size;
  uint32_t border;
  /// Least, greatest or of a rank. A window that holds a NaN gives NaN.
  int combine;
  /// How many values come before the one that COMBINE_RANK picks.
  int64_t rank;

  bool operator==(const Window&) const = default;
  [[nodiscard]] bool is_box() const {
    return size == (2 * radius[VX_X] + 1) * (2 * radius[VX_Y] + 1) * (2 * radius[VX_Z] + 1);
  }
  /// Whether a minimum or maximum is cheaper a row at a time than a voxel at a time.
  [[nodiscard]] bool goes_by_runs() const { return combine != COMBINE_RANK && size > 125; }
};

vx::Parameter shape_parameter();
bool is_box(const vx::Step& step);

/// Its rank is the median's. Throws if it is too large.
Window window_of(const vx::Step& step, int combine);
/// Its rank follows the step's `percentile`.
Window percentile_window(const vx::Step& step, int combine);

int64_t window_scratch(const vx::Step& step, int combine, const vx_device_info& device,
                       const vx_region& region);

/// As Operation::cost.
double cost_on_host(const Window& window, vx_type type);
void pick_on_host(const vx::Call& call, const Window& window);
void pick_with_kernels(const vx::Call& call, const Window& window);

/// Gives an operation its radius, shape and border, and its body.
template <int combine, Window (*window)(const vx::Step&, int) = window_of>
vx::Operation picking(vx::Operation operation) {
  operation.parameters.insert(operation.parameters.end(),
                              {vx::radius_parameter(), shape_parameter(), vx::border_parameter()});
  operation.flags |= vx::on_every_device | VX_OPERATION_READS_ROWS;
  operation.infer = [](const vx::Step& step, vx::Outputs) { window_of(step, combine); };
  operation.tiling = VX_TILING_LOCAL;
  operation.input_region = [](const vx::Step& step, uint32_t, const vx_region& region) {
    return vx::with_halo(region, step.per_axis<int64_t>("radius"), step.choice("border"));
  };
  operation.scratch_bytes = [](const vx::Step& step, const vx_device_info& device,
                               const vx_region& region) {
    return window_scratch(step, combine, device, region);
  };
  operation.cost = [](const vx::Step& step) {
    return cost_on_host(window_of(step, combine), step.input().type);
  };
  operation.run = [](const vx::Call& call) {
    (call.native() ? pick_on_host : pick_with_kernels)(call, window(call, combine));
  };
  return operation;
}

}  // namespace filters
