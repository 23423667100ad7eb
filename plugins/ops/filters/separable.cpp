#include "separable.hpp"

namespace filters {
namespace {

/// The radius within which a border rule lets any longer window be folded.
int64_t useful_radius(int64_t length, uint32_t border) {
  if (border == VX_BORDER_WRAP) {
    return length / 2;
  }
  return border == VX_BORDER_REFLECT && length > 1 ? length : length - 1;
}

Taps folded(const Taps& taps, int64_t length, uint32_t border) {
  const int64_t radius = useful_radius(length, border);
  if (taps.radius() <= radius) {
    return taps;
  }
  const int64_t period = border == VX_BORDER_WRAP ? length : std::max<int64_t>(2 * radius, 1);
  Taps result{std::vector<double>(2 * radius + 1), taps.antisymmetric};
  for (int64_t offset = -taps.radius(); offset <= taps.radius(); ++offset) {
    int64_t near = std::clamp(offset, -radius, radius);
    if (border == VX_BORDER_CONSTANT && near != offset) {
      continue;
    }
    if (border != VX_BORDER_NEAREST && border != VX_BORDER_CONSTANT) {
      // Both signs are treated alike, which keeps the symmetry.
      const int64_t phase = std::abs(offset) % period;
      near = (offset < 0 ? -1 : 1) * (phase <= radius ? phase : phase - period);
    }
    result.weights[radius + near] += taps.weights[taps.radius() + offset];
  }
  result.weights[radius] = taps.antisymmetric ? 0 : result.weights[radius];
  return result;
}

}  // namespace

Separable folded(Separable filter, const vx_image_info& image) {
  for (int axis = VX_X; axis <= VX_Z; ++axis) {
    Taps& taps = filter.taps[axis];
    if (filter.combine == COMBINE_SUM) {
      taps = folded(taps, image.shape[axis], filter.border);
    } else {
      taps.weights.resize(2 * std::min(taps.radius(), image.shape[axis]) + 1);
    }
  }
  return filter;
}

int64_t separable_scratch(const vx::Step& step, const std::array<int64_t, 3>& radius, int combine,
                          const vx_device_info& device, const vx_region& region) {
  const auto padded = [&](int axis) {
    return std::min(region.extent[axis] + 2 * radius[axis], step.input().shape[axis]);
  };
  const int64_t bytes = padded(VX_X) * padded(VX_Y) * vx::type_bytes(step.output().type);
  if ((device.flags & VX_DEVICE_NATIVE) != 0) {
    // The threads' rings, which hold no more than the planes of one window between them.
    return std::min(bytes * std::min(padded(VX_Z), 2 * radius[VX_Z] + 4),
                    (int64_t{1} << 20) * (1 + radius[VX_Z] / 8) * device.compute_units);
  }
  const int passes = (radius[VX_Z] > 0 ? 1 : 0) +
                     (std::max(radius[VX_X], radius[VX_Y]) > largest_unrolled_radius ? 1 : 0);
  // A long minimum or maximum keeps a part of each result.
  const bool by_segments =
      combine != COMBINE_SUM && std::ranges::max(radius) > largest_unrolled_radius;
  return (passes + (by_segments ? 1 : 0)) * bytes * region.extent[VX_Z];
}

}  // namespace filters
