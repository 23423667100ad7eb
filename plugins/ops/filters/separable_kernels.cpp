// Usually two passes over memory: along z, and then along y and x together.
#include <voxloom/sdk/passes.hpp>

#include "extreme_segments.kernel.h"
#include "filter_columns.kernel.h"
#include "filter_lines.kernel.h"
#include "filter_planes.kernel.h"
#include "separable.hpp"
#include "voxels.hpp"

namespace filters {
namespace {

vx::Scratch<std::byte> upload_weights(const vx::Call& call, const Separable& filter) {
  if (filter.combine != COMBINE_SUM) {
    return call.scratch<std::byte>(8);
  }
  std::vector<double> weights = {1};  // For an axis that a pass leaves alone.
  for (const Taps& taps : filter.taps) {
    weights.insert(weights.end(), taps.weights.begin() + taps.radius(), taps.weights.end());
  }
  return upload_reals(call, weights);
}

class SeparablePasses {
 public:
  SeparablePasses(const vx::Call& call, const Separable& filter)
      : call_(call), filter_(filter), weights_(upload_weights(call, filter)) {}

  void run() {
    const auto& [x, y, z] = filter_.taps;
    if (!z.is_identity()) {
      along(VX_Z, x.is_identity() && y.is_identity());
      if (x.is_identity() && y.is_identity()) {
        return;
      }
    }
    const bool together = !x.is_identity() && is_unrolled(VX_X) && is_unrolled(VX_Y);
    if (!together && !y.is_identity()) {
      along(VX_Y, x.is_identity());
      if (x.is_identity()) {
        return;
      }
    }
    if (is_unrolled(VX_X)) {
      within_planes(together);
    } else {
      along(VX_X, true);
    }
  }

 private:
  [[nodiscard]] bool is_unrolled(int axis) const {
    return filter_.taps[axis].radius() <= largest_unrolled_radius;
  }

  [[nodiscard]] int64_t first_weight(int axis) const {
    return axis == VX_X ? 1 : first_weight(axis - 1) + filter_.taps[axis - 1].radius() + 1;
  }

  [[nodiscard]] vx::Bindings shared_bindings() const {
    return {{"Pixel", vx::type(call_.output().type)},
            {"COMBINE", filter_.combine},
            {"BORDER", filter_.border},
            {"weights", weights_}};
  }

  void along(int axis, bool last) {
    const Taps& taps = filter_.taps[axis];
    if (!is_unrolled(axis) && filter_.combine != COMBINE_SUM) {
      by_segments(axis, last);
      return;
    }
    const vx::Bindings line = shared_bindings() + passes_.line_bindings(axis) +
                              vx::Bindings{{"first_weight", first_weight(axis)}};
    const int odd = taps.antisymmetric ? 1 : 0;
    if (!is_unrolled(axis)) {
      const int64_t count = passes_.layers(axis) * passes_.length_out(axis) * passes_.stride(axis);
      passes_.launch(filter_lines_kernel, vx::line_grid(count),
                     line + vx::Bindings{{"radius", taps.radius()}, {"odd", odd}, {"count", count}},
                     {axis}, last);
      return;
    }
    constexpr int64_t threads = 128;
    const int64_t length = 128 / register_bytes_;
    const int64_t groups = vx::divide_up(passes_.length_out(axis), length) *
                           vx::divide_up(passes_.stride(axis), threads) * passes_.layers(axis);
    passes_.launch(filter_columns_kernel, vx::group_grid(groups, threads),
                   line + vx::Bindings{{"RADIUS", taps.radius()}, {"ODD", odd}, {"LENGTH", length}},
                   {axis}, last);
  }

  void by_segments(int axis, bool last) {
    constexpr int64_t longest_segment = 8192;  // Bounds a thread's loop turns.
    const int64_t radius = filter_.taps[axis].radius();
    const int64_t segment = std::min(2 * radius + 1, longest_segment);
    const int64_t lines = passes_.layers(axis) * passes_.stride(axis);
    const int64_t count = lines * vx::divide_up(passes_.length_out(axis), segment);
    const auto heads = call_.scratch<std::byte>(lines * passes_.length_out(axis) *
                                                vx::type_bytes(call_.output().type));
    passes_.launch(
        extreme_segments_kernel, vx::line_grid(count),
        shared_bindings() + passes_.line_bindings(axis) +
            vx::Bindings{
                {"radius", radius}, {"segment", segment}, {"count", count}, {"heads", heads}},
        {axis}, last);
  }

  void within_planes(bool with_y) {
    const Taps& x = filter_.taps[VX_X];
    const Taps y = with_y ? filter_.taps[VX_Y] : Taps();
    const int64_t width = call_.device().largest_group >= 256 ? 128 : 32;
    const int64_t pitch = vx::round_up(width + 2 * x.radius(), 4);
    const int64_t threads = vx::round_up(pitch, 32);
    // Taller tiles load fewer rows twice, but fewer groups fit in a multiprocessor's shared memory.
    const int64_t wanted = (y.radius() <= 12 ? 80 : 120) / register_bytes_;
    const int64_t height =
        std::min<int64_t>(wanted, call_.device().shared_memory / (pitch * register_bytes_));
    const int64_t groups = vx::divide_up(passes_.length_out(VX_X), width) *
                           vx::divide_up(passes_.length_out(VX_Y), height) * passes_.layers(VX_Y);
    const vx::Bindings tile = {{"RADIUS_X", x.radius()},
                               {"RADIUS_Y", y.radius()},
                               {"ODD_X", x.antisymmetric ? 1 : 0},
                               {"ODD_Y", y.antisymmetric ? 1 : 0},
                               {"WIDTH", width},
                               {"HEIGHT", height},
                               {"PITCH", pitch},
                               {"TILE_SIZE", pitch * height},
                               {"first_weight_x", first_weight(VX_X)},
                               {"first_weight_y", with_y ? first_weight(VX_Y) : 0},
                               {"width_in", passes_.length_in(VX_X)},
                               {"height_in", passes_.length_in(VX_Y)},
                               {"width_out", passes_.length_out(VX_X)},
                               {"height_out", passes_.length_out(VX_Y)},
                               {"shift_x", passes_.shift(VX_X)},
                               {"shift_y", passes_.shift(VX_Y)}};
    passes_.launch(filter_planes_kernel, vx::group_grid(groups, threads), shared_bindings() + tile,
                   {VX_X, VX_Y}, true);
  }

  const vx::Call& call_;
  const Separable& filter_;
  vx::Scratch<std::byte> weights_;
  int64_t register_bytes_ = std::max<int64_t>(vx::type_bytes(call_.output().type), 4);
  vx::Passes passes_{call_, call_.output().type};
};

}  // namespace

void filter_with_kernels(const vx::Call& call, const Separable& filter) {
  SeparablePasses(call, filter).run();
}

}  // namespace filters
