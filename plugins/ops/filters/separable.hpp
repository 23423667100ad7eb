// Filters that work along each axis in turn: weighted sums, minima and maxima. A voxel's terms are
// added in an order that does not depend on where it lies in a tile.
#pragma once

#include <voxloom/sdk/operation.hpp>

#include "combine.kernel"

namespace filters {

/// Weights for the offsets -radius to radius. They are symmetric, or else antisymmetric.
struct Taps {
  std::vector<double> weights = {1};
  bool antisymmetric = false;

  [[nodiscard]] int64_t radius() const { return std::ssize(weights) / 2; }
  [[nodiscard]] bool is_identity() const { return weights.size() == 1 && weights[0] == 1; }
};

struct Separable {
  std::array<Taps, 3> taps;
  uint32_t border;
  /// Minima and maxima use only the number of taps.
  int combine;
};

/// Up to this radius, kernels hold a window in registers.
inline constexpr int64_t largest_unrolled_radius = 40;

/// The same filter, with windows that reach at most one image's length past the image.
Separable folded(Separable filter, const vx_image_info& image);

int64_t separable_scratch(const vx::Step& step, const std::array<int64_t, 3>& radius, int combine,
                          const vx_device_info& device, const vx_region& region);

void correlate_on_host(const vx::Call& call, const Separable& filter);
void extremes_on_host(const vx::Call& call, const Separable& filter);
void filter_with_kernels(const vx::Call& call, const Separable& filter);

inline std::array<int64_t, 3> box_radius(const vx::Step& step) {
  return step.per_axis<int64_t>("radius");
}
inline Taps box_taps(const vx::Step& step, int axis) {
  return {std::vector<double>(2 * box_radius(step)[axis] + 1, 1)};
}

/// Completes an operation with a `border` parameter, from its radii and its weights.
template <std::array<int64_t, 3> (*radius)(const vx::Step&),
          Taps (*taps)(const vx::Step&, int axis), int combine = COMBINE_SUM>
vx::Operation separable(vx::Operation operation) {
  operation.flags |= vx::on_every_device | VX_OPERATION_READS_ROWS;
  operation.infer = [](const vx::Step& step, vx::Outputs outputs) {
    outputs[0]->type =
        combine == COMBINE_SUM ? vx::real_type(step.input().type) : step.input().type;
  };
  operation.tiling = VX_TILING_LOCAL;
  operation.input_region = [](const vx::Step& step, uint32_t, const vx_region& region) {
    return vx::with_halo(region, radius(step), step.choice("border"));
  };
  operation.scratch_bytes = [](const vx::Step& step, const vx_device_info& device,
                               const vx_region& region) {
    return separable_scratch(step, radius(step), combine, device, region);
  };
  operation.cost = [](const vx::Step& step) {
    const auto [x, y, z] = radius(step);
    return combine == COMBINE_SUM ? 1 + 0.13 * static_cast<double>(x + y + z) : 2;
  };
  operation.run = [](const vx::Call& call) {
    const Separable filter = {
        {taps(call, VX_X), taps(call, VX_Y), taps(call, VX_Z)}, call.choice("border"), combine};
    const auto on_host = combine == COMBINE_SUM ? correlate_on_host : extremes_on_host;
    (call.native() ? on_host : filter_with_kernels)(call, folded(filter, call.input()));
  };
  return operation;
}

}  // namespace filters
