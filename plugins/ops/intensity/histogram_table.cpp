// numpy.histogram. Voxels outside the mask become NaN, so the counting is done on floats.
#include <voxloom/sdk/table.hpp>

#include "between_edges.kernel.h"
#include "intensity.hpp"
#include "tally.hpp"

namespace intensity {
namespace {

/// Rounded as NumPy rounds them, which is to float32 for an image of that type.
std::vector<double> edges_of(const vx::Call& call) {
  auto [low, high] = call.has("range") ? pair_of(call, "range")
                                       : std::array{vx::value_of<double>(call.input_scalar(1)),
                                                    vx::value_of<double>(call.input_scalar(2))};
  if (low == high) {
    low -= 0.5;
    high += 0.5;
  }
  const auto bins = call.number<int64_t>("bins");
  const bool narrow = call.choice("original") == VX_FLOAT32;
  const float narrow_width = (static_cast<float>(high) - static_cast<float>(low)) / bins;
  std::vector<double> edges;
  for (int64_t bin = 0; bin <= bins; ++bin) {
    double edge = std::isfinite(high - low) ? bin * ((high - low) / bins) + low
                                            : std::lerp(low, high, 1.0 * bin / bins);
    if (narrow && !call.has("range") && std::isfinite(narrow_width)) {
      edge = bin * narrow_width + static_cast<float>(low);
    }
    edge = bin == bins ? high : edge;
    edges.push_back(narrow ? static_cast<float>(edge) : edge);
  }
  return edges;
}

template <class Real>
Counts count_between_edges(const vx::Call& call) {
  const bool whole = !vx::is_float(call.choice("original"));
  const std::vector<double> exact = edges_of(call);
  const int64_t bins = std::ssize(exact) - 1;
  std::vector<Real> edges(bins);
  for (int64_t bin = 0; bin < bins; ++bin) {
    edges[bin] = static_cast<Real>(whole ? std::ceil(exact[bin]) : exact[bin]);
  }
  const auto highest = static_cast<Real>(whole ? std::floor(exact.back()) : exact.back());
  if (!call.native()) {
    return tally_with_kernel(call, between_edges_kernel, bins,
                             {{"bins", bins}, {"highest", highest}, {"edges", call.upload(edges)}});
  }
  const double scale = bins / (exact.back() - exact.front());
  const auto bin_of = [&](Real value) -> int64_t {
    const double place = (value - exact.front()) * scale;
    const int64_t guess = place >= 0 && place < bins - 1 ? static_cast<int64_t>(place) : bins - 1;
    if (edges[guess] <= value && (guess == bins - 1 || value < edges[guess + 1])) {
      return guess;
    }
    return std::ranges::upper_bound(edges, value) - edges.begin() - 1;
  };
  return tally_on_host<Real>(call, bins, [&](const Real* values, int64_t count, auto emit) {
    for (int64_t index = 0; index < count; ++index) {
      const Real value = values[index];
      emit(index, value >= edges[0] && value <= highest ? bin_of(value) : bins);
    }
  });
}

void partial(const vx::Call& call, const vx::StateWriter& state) {
  state.put_array(call.input().type == VX_FLOAT32 ? count_between_edges<float>(call)
                                                  : count_between_edges<double>(call));
}

void finish(const vx::Call& call) {
  const auto counts = vx::StateReader(call.state()).get_array<uint64_t>();
  const std::vector<double> edges = edges_of(call);
  vx::TableBuilder table;
  table.add("lower", std::span(edges).first(counts.size()), std::identity());
  table.add("upper", std::span(edges).last(counts.size()), std::identity());
  table.add("count", counts, std::identity());
  table.set(call);
}

std::string histogram_steps(const vx::Step& step) {
  const bool has_range = step.has("range");
  if (has_range && pair_of(step, "range")[0] >= pair_of(step, "range")[1]) {
    throw vx::invalid("`range` must rise, as in [0, 255]", "range");
  }
  const std::string real = vx::text(vx::type_name(vx::real_type(step.input().type)), "(image)");
  return vx::text(
      "- {id: values, op: expr, code: \"",
      step.input_count() > 1 ? "where(mask, " + real + ", nan)" : real, "\"}\n",
      has_range ? "" : "- {id: ends, op: image_range}\n",
      "- {id: bins, op: count_bins, in: [values", has_range ? "" : ", ends.min, ends.max",
      "], bins: $bins, range: $range, original: ", vx::type_name(step.input().type), '}');
}

}  // namespace

void add_histogram_table(vx::Plugin& plugin) {
  const vx::Parameter bins = {.name = "bins",
                              .kind = VX_PARAMETER_INTEGER,
                              .help = "How many bins, all equally wide.",
                              .default_value = "256",
                              .minimum = 1,
                              .maximum = 65536};
  const vx::Parameter range = {
      .name = "range",
      .kind = VX_PARAMETER_NUMBERS,
      .help = "The first and the last edge; by default the least and the greatest finite value.",
      .flags = VX_PARAMETER_OPTIONAL};
  plugin.add({.name = "histogram",
              .summary = "A row for each bin: its lower and upper edge, and its count.",
              .help = "As numpy.histogram: a bin holds its lower edge, and the last bin both.",
              .inputs = {{"image"}, mask_port()},
              .outputs = {table_port()},
              .parameters = {bins, range},
              .expand = histogram_steps});
  plugin.add({.name = "count_bins",
              .inputs = {{"image"},
                         {"min", "", VX_VALUE_SCALAR, VX_PORT_OPTIONAL},
                         {"max", "", VX_VALUE_SCALAR, VX_PORT_OPTIONAL}},
              .outputs = {table_port()},
              .parameters = {bins, range, {"original", VX_PARAMETER_TYPE}},
              .flags = vx::on_every_device | VX_OPERATION_READS_ROWS | VX_OPERATION_INTERNAL,
              .tiling = VX_TILING_MERGE,
              .scratch_bytes = [](const vx::Step& step, const vx_device_info&,
                                  const vx_region&) { return 12 * step.number<int64_t>("bins"); },
              .partial = partial,
              .merge = add_counts,
              .run = finish});
}

}  // namespace intensity
