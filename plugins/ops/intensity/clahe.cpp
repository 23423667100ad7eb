// K. Zuiderveld, "Contrast limited adaptive histogram equalization", 1994, with the grey levels,
// blocks and clipping of scikit-image's equalize_adapthist.
#include <numeric>

#include <voxloom/sdk/passes.hpp>

#include "clahe_blend.kernel.h"
#include "clahe_count.kernel.h"
#include "intensity.hpp"
#include "tally.hpp"

namespace intensity {
namespace {

constexpr int64_t grey_levels = 1 << 14;
constexpr int64_t most_counters = 1 << 26;

int64_t block_length(const vx::Step& step, int axis) {
  const int64_t length = step.input().shape[axis];
  const int64_t wanted = step.has("size") ? step.per_axis<int64_t>("size")[axis] : length / 8;
  return std::clamp<int64_t>(wanted, 1, length);
}

int64_t block_count(const vx::Step& step, int axis) {
  return vx::divide_up(step.input().shape[axis], block_length(step, axis));
}

int64_t counter_count(const vx::Step& step) {
  return block_count(step, VX_X) * block_count(step, VX_Y) * block_count(step, VX_Z) *
         step.number<int64_t>("bins");
}

void launch(const vx::Call& call, const vx_kernel& kernel, const vx::Bindings& bindings) {
  std::vector<int32_t> axes;
  for (int axis = VX_X; axis <= VX_Z; ++axis) {
    for (const int64_t number : {call.region().start[axis], call.input().shape[axis],
                                 block_length(call, axis), block_count(call, axis)}) {
      axes.push_back(static_cast<int32_t>(number));
    }
  }
  const auto uploaded = call.upload(axes);
  call.launch(kernel, vx::voxel_grid(call.region()),
              bindings + vx::Bindings{{"width", call.region().extent[VX_X]},
                                      {"height", call.region().extent[VX_Y]},
                                      {"bins", call.number<int64_t>("bins")},
                                      {"axes", uploaded},
                                      {"source", vx::input()}});
}

void count_blocks(const vx::Call& call, const vx::StateWriter& state) {
  const auto counts = call.scratch<uint32_t>(counter_count(call));
  counts.fill(0);
  launch(call, clahe_count_kernel, {{"counts", counts}});
  const std::vector<uint32_t> narrow = counts.download();
  state.put_array(Counts(narrow.begin(), narrow.end()));
}

/// Cuts the bins off at the limit, and spreads what is cut over those below it.
void clip(std::span<int64_t> counts, int64_t limit) {
  int64_t excess = 0;
  for (const int64_t count : counts) {
    excess += std::max<int64_t>(count - limit, 0);
  }
  const int64_t share = excess / std::ssize(counts);
  for (int64_t& count : counts) {
    const int64_t kept = std::min(count, limit);
    // scikit-image also fills a bin that one share brings within a share of the limit.
    count = kept + 2 * share >= limit ? limit : kept + share;
    excess -= count - kept;
  }
  int64_t open = std::ranges::count_if(counts, [&](int64_t count) { return count < limit; });
  for (int64_t first = 0; excess > 0 && open > 0; first = (first + 1) % std::ssize(counts)) {
    const int64_t apart = std::max<int64_t>(open / excess, 1);
    for (int64_t bin = first; bin < std::ssize(counts); bin += apart) {
      if (counts[bin] < limit) {
        --excess;
        open -= ++counts[bin] == limit ? 1 : 0;
      }
    }
  }
}

/// The complete state holds each block's grey level for each bin.
void merge(const vx::Step& step, vx::States states, bool complete, const vx::StateWriter& merged) {
  if (!complete) {
    add_counts(step, states, complete, merged);
    return;
  }
  const auto bins = step.number<int64_t>("bins");
  const double clip_limit = step.number("clip_limit");
  std::vector<uint16_t> levels;
  for (int64_t first = 0, end = counter_count(step); first < end; first += bins) {
    std::vector<int64_t> counts(bins);
    for (const vx_bytes& state : states) {
      const auto part = vx::StateReader(state).get_array<uint64_t>().subspan(first, bins);
      std::ranges::transform(counts, part, counts.begin(), std::plus());
    }
    const double voxels = std::max<double>(std::reduce(counts.begin(), counts.end()), 1);
    clip(counts,
         static_cast<int64_t>(clip_limit > 0 ? std::max(clip_limit * voxels, 1.0) : voxels));
    double below = 0;
    for (const int64_t count : counts) {
      below += static_cast<double>(count);
      levels.push_back(static_cast<uint16_t>(
          std::min<double>(below * ((grey_levels - 1) / voxels), grey_levels - 1)));
    }
  }
  merged.put_array(levels);
}

void blend(const vx::Call& call) {
  const auto levels = vx::StateReader(call.state()).get_array<uint16_t>();
  const auto uploaded = call.scratch<uint16_t>(std::ssize(levels));
  uploaded.upload(levels);
  launch(call, clahe_blend_kernel, {{"levels", uploaded}, {"target", vx::output()}});
}

std::string clahe_steps(const vx::Step& step) {
  if (counter_count(step) > most_counters) {
    throw vx::invalid(
        vx::text("the blocks' histograms may have ", most_counters, " bins in all, not ",
                 counter_count(step), "; give a larger `size` or fewer `bins`"),
        "size");
  }
  return vx::text(
      "- {id: shares, op: rescale}\n- {id: binned, op: expr, code: floor(round(shares * ",
      grey_levels - 1, ") / ", 1 + grey_levels / step.number<int64_t>("bins"),
      "), type: float32}\n"
      "- {id: levels, op: equalize_blocks, size: $size, clip_limit: $clip_limit, "
      "bins: $bins, type: ",
      vx::type_name(vx::real_type(step.input().type)), "}\n- {id: stretch, op: rescale}");
}

}  // namespace

void add_clahe(vx::Plugin& plugin) {
  const std::vector<vx::Parameter> parameters = {
      {.name = "size",
       .kind = VX_PARAMETER_LENGTH,
       .help =
           "Of the blocks that are equalised; by default an eighth of the image. 0 counts as 1.",
       .minimum = 0,
       .flags = VX_PARAMETER_WHOLE | VX_PARAMETER_OPTIONAL},
      {.name = "clip_limit",
       .help = "The share of a block that one bin may hold; more gives more contrast, 0 no limit.",
       .default_value = "0.01",
       .minimum = 0,
       .maximum = 1},
      {.name = "bins",
       .kind = VX_PARAMETER_INTEGER,
       .help = "Of each block's histogram.",
       .default_value = "256",
       .minimum = 2,
       .maximum = grey_levels}};
  plugin.add({.name = "clahe",
              .summary = "Equalises contrast locally, within a limit, to values from 0 to 1.",
              .help = "As skimage.exposure.equalize_adapthist.",
              .parameters = parameters,
              .expand = clahe_steps});
  plugin.add({.name = "equalize_blocks",
              .parameters = parameters,
              .flags = vx::on_every_device | VX_OPERATION_INTERNAL,
              .tiling = VX_TILING_MERGE,
              .scratch_bytes = [](const vx::Step& step, const vx_device_info&,
                                  const vx_region&) { return 4 * counter_count(step); },
              .cost = vx::fixed_cost<80>,
              .partial = count_blocks,
              .merge = merge,
              .run = blend});
}

}  // namespace intensity
