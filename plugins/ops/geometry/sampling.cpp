#include "sampling.hpp"

#include <cmath>
#include <numbers>

namespace geometry {
namespace {

constexpr double pole = std::numbers::sqrt3 - 2;

double cubic_b_spline(double apart) {
  apart = std::abs(apart);
  const double rest = std::max(2 - apart, 0.0);
  return apart < 1 ? 2.0 / 3 - apart * apart * (1 - apart / 2) : rest * rest * rest / 6;
}

/// The B-spline joined with its prefilter (Unser, 1999). It falls off by the pole with each voxel,
/// so a finite window gives what the recursive filter would, and tiles need only a halo.
double cardinal_spline(double apart) {
  const auto nearest = static_cast<int>(std::floor(apart));
  double sum = 0;
  for (int knot = nearest - 1; knot <= nearest + 2; ++knot) {
    sum += prefilter_weight(knot) * cubic_b_spline(apart - knot);
  }
  return sum;
}

}  // namespace

vx::Parameter interpolation_parameter() {
  return {"interpolation",
          VX_PARAMETER_CHOICE,
          "nearest keeps the type; cubic is the interpolating B-spline.",
          "linear",
          {"nearest", "linear", "cubic"}};
}

Interpolation interpolation_of(const vx::Step& step) {
  return static_cast<Interpolation>(step.choice("interpolation"));
}

vx_type sampled_type(const vx::Step& step) {
  const vx_type type = step.input().type;
  return interpolation_of(step) == Interpolation::nearest ? type : vx::real_type(type);
}

int64_t prefilter_radius(int digits) {
  return static_cast<int64_t>(std::ceil(digits / -std::log10(-pole)));
}

double prefilter_weight(int64_t apart) {
  // No radius comes near the end of the table.
  static const std::array<double, 64> weights = [] {
    std::array<double, 64> made{};
    for (size_t power = 0; power < made.size(); ++power) {
      made[power] = std::numbers::sqrt3 * std::pow(pole, static_cast<double>(power));
    }
    return made;
  }();
  return weights.at(std::abs(apart));
}

Sampling::Sampling(double ratio, Interpolation interpolation, int digits) : ratio_(ratio) {
  if (interpolation == Interpolation::linear && !is_identity()) {
    taps_ = 2;
  } else if (interpolation == Interpolation::cubic && !is_identity()) {
    taps_ = 2 * prefilter_radius(digits);
  }
}

double Sampling::place(int64_t index) const {
  // Places that fall on a voxel, or between two, do so whatever binary fractions make of the ratio.
  const double exact = (static_cast<double>(index) + 0.5) * ratio_ - 0.5;
  const double halves = std::round(2 * exact) / 2;
  return std::abs(exact - halves) <= 1e-14 * (1 + std::abs(exact)) ? halves : exact;
}

int64_t Sampling::first(int64_t index) const {
  return taps_ == 1 ? std::llround(std::floor(place(index) + 0.5))
                    : std::llround(std::floor(place(index))) - taps_ / 2 + 1;
}

double Sampling::weight(int64_t index, int64_t tap) const {
  const double apart = std::abs(place(index) - static_cast<double>(first(index) + tap));
  return taps_ == 2 || apart == std::floor(apart) ? std::fmax(1 - apart, 0)
                                                  : cardinal_spline(apart);
}

}  // namespace geometry
