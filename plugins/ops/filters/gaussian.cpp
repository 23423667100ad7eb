#include "filters.hpp"
#include "separable.hpp"

namespace filters {
namespace {

constexpr double truncation = 4;

std::array<int64_t, 3> radius_of(const vx::Step& step) {
  std::array<int64_t, 3> radius{};
  std::ranges::transform(step.per_axis("sigma"), radius.begin(), [](double sigma) {
    return static_cast<int64_t>(std::floor(truncation * sigma + 0.5));
  });
  return radius;
}

/// The probabilists' Hermite polynomial. The n-th derivative of exp(-u^2 / 2) is (-1)^n He_n(u)
/// times it.
double hermite(int order, double u) {
  double previous = 0;
  double value = 1;
  for (int degree = 0; degree < order; ++degree) {
    previous = std::exchange(value, u * value - degree * previous);
  }
  return value;
}

Taps taps_of_order(const vx::Step& step, int axis, int order) {
  const double sigma = step.per_axis("sigma")[axis];
  const int64_t radius = radius_of(step)[axis];
  if (sigma <= 1e-15) {
    return {};
  }
  Taps taps{{}, order % 2 == 1};
  double total = 0;
  for (int64_t offset = -radius; offset <= radius; ++offset) {
    const double u = static_cast<double>(offset) / sigma;
    total += std::exp(-u * u / 2);
    // A correlation's weights are the kernel's in reverse, which cancels the derivative's sign.
    taps.weights.push_back(std::exp(-u * u / 2) * hermite(order, u) / std::pow(sigma, order));
  }
  for (double& weight : taps.weights) {
    weight /= total;
  }
  return taps;
}

Taps taps_of(const vx::Step& step, int axis) {
  return taps_of_order(step, axis, step.per_axis<int>("order")[axis]);
}

std::array<int64_t, 3> difference_radius(const vx::Step& step) {
  std::array<int64_t, 3> radius = radius_of(step);
  for (int axis = VX_X; axis <= VX_Z; ++axis) {
    radius[axis] += step.per_axis("order")[axis] > 0 ? 1 : 0;
  }
  return radius;
}

/// A sampled derivative responds to a flat image, and strongly once sigma is below a voxel. A
/// central difference of the blur never does.
Taps difference_taps(const vx::Step& step, int axis) {
  const int order = step.per_axis<int>("order")[axis];
  Taps blur = taps_of_order(step, axis, 0);
  if (order == 0) {
    return blur;
  }
  const auto stencil = order == 1 ? std::array{-0.5, 0.0, 0.5} : std::array{1.0, -2.0, 1.0};
  Taps taps{std::vector<double>(blur.weights.size() + 2), order == 1};
  for (size_t tap = 0; tap < blur.weights.size(); ++tap) {
    for (size_t place = 0; place < stencil.size(); ++place) {
      taps.weights[tap + place] += blur.weights[tap] * stencil[place];
    }
  }
  return taps;
}

std::vector<vx::Parameter> parameters(int highest_order) {
  return {sigma_parameter(),
          {.name = "order",
           .kind = VX_PARAMETER_PER_AXIS,
           .help = "The order of the derivative along each axis, per voxel.",
           .default_value = "0",
           .minimum = 0,
           .maximum = highest_order,
           .flags = VX_PARAMETER_WHOLE},
          vx::border_parameter()};
}

}  // namespace

void add_gaussians(vx::Plugin& plugin) {
  plugin.add(separable<radius_of, taps_of>(
      {.name = "gaussian",
       .summary = "Blurs with a Gaussian, or takes its derivatives.",
       .help = "As scipy.ndimage.gaussian_filter, with the window cut at 4 sigma.",
       .parameters = parameters(4)}));
  plugin.add(separable<difference_radius, difference_taps>(
      {.name = "blurred_difference",
       .summary = "Central differences of a Gaussian blur.",
       .parameters = parameters(2),
       .flags = VX_OPERATION_INTERNAL}));
}

}  // namespace filters
