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
};

struct Window {
  std::array<int64_t, 3> radius;
  std::vector<WindowRow> rows;
  int64_t size;
  uint32_t border;
  /// Least, greatest or median. A window that holds a NaN gives NaN.
  int combine;
};

vx::Parameter shape_parameter();
bool is_box(const vx::Step& step);

/// Throws if it is too large.
Window window_of(const vx::Step& step, int combine);

void pick_on_host(const vx::Call& call, const Window& window);
void pick_with_kernels(const vx::Call& call, const Window& window);

/// Gives an operation its radius, shape and border, and its body.
template <int combine>
vx::Operation picking(vx::Operation operation) {
  operation.parameters = {vx::radius_parameter(), shape_parameter(), vx::border_parameter()};
  operation.flags |= vx::on_every_device | VX_OPERATION_READS_ROWS;
  operation.infer = [](const vx::Step& step, vx::Outputs) { window_of(step, combine); };
  operation.tiling = VX_TILING_LOCAL;
  operation.input_region = [](const vx::Step& step, uint32_t, const vx_region& region) {
    return vx::with_halo(region, step.per_axis<int64_t>("radius"), step.choice("border"));
  };
  operation.scratch_bytes = [](const vx::Step& step, const vx_device_info& device,
                               const vx_region& region) {
    const auto radius = step.per_axis<int64_t>("radius");
    // Only windows that take several launches keep anything between them.
    const bool keeps = (device.flags & VX_DEVICE_NATIVE) == 0 &&
                       (2 * radius[0] + 3) * (2 * radius[1] + 1) * (2 * radius[2] + 1) > 400;
    return keeps ? vx::element_count(region) * (vx::type_bytes(step.input().type) + 4) : 0;
  };
  operation.run = [](const vx::Call& call) {
    (call.native() ? pick_on_host : pick_with_kernels)(call, window_of(call, combine));
  };
  return operation;
}

}  // namespace filters
