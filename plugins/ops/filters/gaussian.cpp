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

Taps taps_of(const vx::Step& step, int axis) {
  const double sigma = step.per_axis("sigma")[axis];
  const int order = step.per_axis<int>("order")[axis];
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

}  // namespace

vx::Operation gaussian() {
  return separable<radius_of, taps_of>(
      {.name = "gaussian",
       .summary = "Blurs with a Gaussian, or takes its derivatives.",
       .help = "As scipy.ndimage.gaussian_filter, with the window cut at 4 sigma.",
       .parameters = {{.name = "sigma",
                       .kind = VX_PARAMETER_LENGTH,
                       .help = "The standard deviation; 0 leaves an axis alone.",
                       .minimum = 0,
                       .maximum = 4096},
                      {.name = "order",
                       .kind = VX_PARAMETER_PER_AXIS,
                       .help = "The order of the derivative along each axis, per voxel.",
                       .default_value = "0",
                       .minimum = 0,
                       .maximum = 4,
                       .flags = VX_PARAMETER_WHOLE},
                      vx::border_parameter()}});
}

}  // namespace filters
