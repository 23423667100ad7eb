// C. Tomasi and R. Manduchi, "Bilateral filtering for gray and color images", 1998, with the window
// and the table of weights of ITK's BilateralImageFilter.
#include "bilateral.kernel.h"
#include "bilateral_host.hpp"
#include "filters.hpp"

namespace filters {
namespace {

constexpr double window_sigmas = 2.5;
constexpr int64_t most_taps = 1 << 22;

Extent radius_of(const vx::Step& step) {
  Extent radius{};
  std::ranges::transform(step.per_axis("sigma"), radius.begin(), [](double sigma) {
    return static_cast<int64_t>(std::ceil(window_sigmas * sigma));
  });
  return radius;
}

int64_t tap_count(const vx::Step& step) {
  const auto [x, y, z] = radius_of(step);
  return (2 * x + 1) * (2 * y + 1) * (2 * z + 1);
}

void infer(const vx::Step& step, vx::Outputs outputs) {
  if (tap_count(step) > most_taps) {
    throw vx::invalid(vx::text("the window, which reaches ", window_sigmas,
                               " `sigma`, may hold at most ", most_taps, " voxels"),
                      "sigma");
  }
  infer_real(step, outputs);
}

/// The least difference that ITK, which multiplies in double precision, puts in a step.
template <class Real>
double start_of(int level, double steps_per_value) {
  auto gap = static_cast<Real>(level / steps_per_value);
  while (gap > 0 && gap * steps_per_value >= level) {
    gap = std::nextafter(gap, Real{0});
  }
  while (gap * steps_per_value < level) {
    gap = std::nextafter(gap, std::numeric_limits<Real>::infinity());
  }
  return gap;
}

BilateralTaps taps_of(const vx::Step& step, const Padded& padded) {
  const Extent radius = radius_of(step);
  const auto sigma = step.per_axis("sigma");
  BilateralTaps taps;
  for (int64_t tap = 0, count = tap_count(step); tap < count; ++tap) {
    Extent steps{};
    double squares = 0;
    int64_t rest = tap;
    for (int axis = VX_X; axis <= VX_Z; ++axis) {
      steps[axis] = rest % (2 * radius[axis] + 1) - radius[axis];
      rest /= 2 * radius[axis] + 1;
      squares += steps[axis] == 0 ? 0 : std::pow(steps[axis] / sigma[axis], 2);
    }
    taps.offsets.push_back(static_cast<int32_t>(padded.offset(steps)));
    taps.weights.push_back(std::exp(-squares / 2));
  }
  return taps;
}

void run(const vx::Call& call) {
  const vx_type type = call.output().type;
  const double steps_per_value = range_steps / (range_sigmas * call.number("range_sigma"));
  const Padded padded(call, radius_of(call));
  const BilateralTaps taps = taps_of(call, padded);
  std::vector<double> starts;
  std::vector<double> likeness;
  for (int level = 0; level <= range_steps; ++level) {
    starts.push_back(
        (type == VX_FLOAT32 ? start_of<float> : start_of<double>)(level, steps_per_value));
    likeness.push_back(std::exp(-std::pow(level * range_sigmas / range_steps, 2) / 2));
  }
  likeness.back() = 0;
  if (call.native() && type == VX_FLOAT32) {
    bilateral_on_host(call, padded, taps,
                      {static_cast<float>(steps_per_value), {starts.begin(), starts.end()}});
    return;
  }
  const int64_t count = tap_count(call);
  const int64_t kept = count > most_turns ? vx::element_count(call.region()) : 1;
  const auto sums = call.scratch<std::byte>(kept * vx::type_bytes(type));
  const auto weights = call.scratch<std::byte>(sums.size());
  const auto offsets = call.upload(taps.offsets);
  const std::array tables = {upload_reals(call, taps.weights), upload_reals(call, starts),
                             upload_reals(call, likeness)};
  for (int64_t first = 0; first < count; first += most_turns) {
    call.progress(static_cast<double>(first) / static_cast<double>(count));
    call.launch(bilateral_kernel, vx::voxel_grid(call.region()),
                padded.bindings(call.region()) +
                    vx::Bindings{{"first_tap", first},
                                 {"end_tap", std::min(first + most_turns, count)},
                                 {"tap_count", count},
                                 {"cutoff", starts.back()},
                                 // The kernel corrects a guess that is one step too low.
                                 {"steps_per_value", steps_per_value * (1 - 1e-5)},
                                 {"values", padded.values()},
                                 {"offsets", offsets},
                                 {"nearness", tables[0]},
                                 {"starts", tables[1]},
                                 {"likeness", tables[2]},
                                 {"kept_sums", sums},
                                 {"kept_weights", weights},
                                 {"target", vx::output()}});
  }
}

int64_t scratch_bytes(const vx::Step& step, const vx_device_info&, const vx_region& region) {
  return padded_bytes(step, region, radius_of(step), 1, tap_count(step) > most_turns ? 2 : 0) +
         12 * tap_count(step);
}

}  // namespace

vx::Operation bilateral() {
  return {.name = "bilateral",
          .summary = "Blurs among neighbours of like value, which keeps edges.",
          .help =
              "As ITK's BilateralImageFilter: the window reaches 2.5 sigma, and values that "
              "differ by 4 range_sigma or more have no weight.",
          .parameters = {sigma_parameter(),
                         {.name = "range_sigma",
                          .help = "The standard deviation in value; edges above it are kept.",
                          .minimum = 1e-30,
                          .maximum = 1e30},
                         vx::border_parameter()},
          .flags = vx::on_every_device,
          .infer = infer,
          .tiling = VX_TILING_LOCAL,
          .input_region =
              [](const vx::Step& step, uint32_t, const vx_region& region) {
                return vx::with_halo(region, radius_of(step), step.choice("border"));
              },
          .scratch_bytes = scratch_bytes,
          .cost = [](const vx::Step& step) { return 1.3 * static_cast<double>(tap_count(step)); },
          .run = run};
}

}  // namespace filters
