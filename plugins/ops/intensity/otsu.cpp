// N. Otsu, "A threshold selection method from gray-level histograms", 1979.
#include "histogram.hpp"
#include "intensity.hpp"

namespace intensity {
namespace {

/// The last bin of the lower class; of equally good ones, the first.
int64_t best_split(std::span<const uint64_t> counts) {
  long double voxels = 0;
  long double moment = 0;
  for (size_t bin = 0; bin < counts.size(); ++bin) {
    voxels += counts[bin];
    moment += static_cast<long double>(counts[bin]) * bin;
  }
  long double voxels_below = 0;
  long double moment_below = 0;
  long double most = -1;
  int64_t best = std::ssize(counts) - 1;
  for (int64_t bin = 0; bin < std::ssize(counts); ++bin) {
    voxels_below += counts[bin];
    moment_below += static_cast<long double>(counts[bin]) * bin;
    if (voxels_below > 0 && voxels_below < voxels) {
      const long double gap = moment_below * voxels - moment * voxels_below;
      const long double between_classes = gap * gap / (voxels_below * (voxels - voxels_below));
      best = between_classes > most ? bin : best;
      most = std::max(most, between_classes);
    }
  }
  return best;
}

void finish(const vx::Call& call) {
  call.set_scalar(
      0, level_of_bin(call, best_split(vx::StateReader(call.state()).get_array<uint64_t>())));
}

}  // namespace

vx::Operation otsu_level() {
  return {.name = "otsu_level",
          .summary = "The level that best splits the histogram in two.",
          .inputs = {{"image"}, {"min", "", VX_VALUE_SCALAR}, {"max", "", VX_VALUE_SCALAR}},
          .outputs = {{"level", "", VX_VALUE_SCALAR}},
          .flags = vx::on_every_device | VX_OPERATION_READS_ROWS | VX_OPERATION_INTERNAL,
          .tiling = VX_TILING_MERGE,
          .scratch_bytes = histogram_bytes,
          .partial = count_tile,
          .merge = add_counts,
          .run = finish};
}

vx::Operation threshold_otsu() {
  return {.name = "threshold_otsu",
          .summary = "The mask of values above Otsu's threshold.",
          .help = "The histogram has a bin for each value of an 8- or 16-bit image, and else 256.",
          .expansion =
              "- {id: range, op: image_range}\n"
              "- {id: level, op: otsu_level, in: [image, range.min, range.max]}\n"
              "- {id: compare, op: expr, code: image > level}"};
}

}  // namespace intensity
