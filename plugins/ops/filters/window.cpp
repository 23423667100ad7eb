#include "window.hpp"

namespace filters {
namespace {

enum Shape : uint32_t { box, ball, cross };

constexpr int64_t most_voxels = int64_t{1} << 26;

/// How far a row reaches along x, or -1 if the window misses it.
int64_t reach_of(uint32_t shape, const std::array<int64_t, 3>& radius, int64_t y, int64_t z) {
  if (shape != ball) {
    return shape == box || (y == 0 && z == 0) ? radius[VX_X] : (y == 0 || z == 0 ? 0 : -1);
  }
  const auto squared = [&](int axis, int64_t offset) {
    return offset == 0 ? 0
                       : static_cast<long double>(offset * offset) / (radius[axis] * radius[axis]);
  };
  // The margin keeps offsets that lie on the surface, such as (3, 4) at radius 5.
  const long double room = 1 + 1e-17L - squared(VX_Y, y) - squared(VX_Z, z);
  return room < 0 ? -1 : static_cast<int64_t>(std::sqrt(room) * radius[VX_X]);
}

}  // namespace

vx::Parameter shape_parameter() {
  return {"shape",
          VX_PARAMETER_CHOICE,
          "A ball holds the offsets d with a sum of (d / radius)^2 of at most 1.",
          "box",
          {"box", "ball", "cross"}};
}

bool is_box(const vx::Step& step) { return step.choice("shape") == box; }

Window window_of(const vx::Step& step, int combine) {
  Window window{step.per_axis<int64_t>("radius"), {}, 0, step.choice("border"), combine, 0};
  const auto [x_radius, y_radius, z_radius] = window.radius;
  if ((2 * x_radius + 1) * (2 * y_radius + 1) * (2 * z_radius + 1) > most_voxels) {
    throw vx::invalid(vx::text("the window's box may hold at most ", most_voxels, " voxels"),
                      "radius");
  }
  const uint32_t shape = step.choice("shape");
  for (auto z = static_cast<int32_t>(-z_radius); z <= z_radius; ++z) {
    for (auto y = static_cast<int32_t>(-y_radius); y <= y_radius; ++y) {
      if (const int64_t reach = reach_of(shape, window.radius, y, z); reach >= 0) {
        window.rows.push_back({y, z, static_cast<int32_t>(reach)});
        window.size += 2 * reach + 1;
      }
    }
  }
  std::ranges::stable_sort(window.rows, std::greater(), &WindowRow::reach);
  window.rank = window.size / 2;
  return window;
}

Window percentile_window(const vx::Step& step, int combine) {
  Window window = window_of(step, combine);
  const double rank = static_cast<double>(window.size) * step.number("percentile") / 100;
  window.rank = std::min(static_cast<int64_t>(rank), window.size - 1);
  return window;
}

}  // namespace filters
