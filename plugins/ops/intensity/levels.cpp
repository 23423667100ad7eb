#include "levels.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace intensity {
namespace {

/// The voxels, and the sum of their bins, before each bin that is not empty and after the last.
struct RunningSums {
  std::vector<int64_t> bins;
  std::vector<long double> voxels = {0};
  std::vector<long double> moments = {0};

  explicit RunningSums(Histogram counts) {
    for (int64_t bin = 0; bin < std::ssize(counts); ++bin) {
      if (counts[bin] > 0) {
        bins.push_back(bin);
        voxels.push_back(voxels.back() + counts[bin]);
        moments.push_back(moments.back() + static_cast<long double>(counts[bin]) * bin);
      }
    }
  }

  [[nodiscard]] int64_t size() const { return std::ssize(bins); }
  [[nodiscard]] long double mean(int64_t first, int64_t end) const {
    return (moments[end] - moments[first]) / (voxels[end] - voxels[first]);
  }
};

/// The best division of each leading run of bins into one more class than `earlier` scores.
struct Divisions {
  const RunningSums& sums;
  const std::vector<long double>& earlier;
  std::vector<long double> scores = std::vector<long double>(earlier.size());
  /// Where the last class starts.
  std::vector<int64_t> starts = std::vector<int64_t>(earlier.size());

  /// For the runs that end at `first` to `last`. A longer run's last class never starts earlier,
  /// which halves the search (X. Wu, "Optimal quantization by matrix searching", 1991).
  void solve(int64_t first, int64_t last, int64_t least_start, int64_t greatest_start) {
    if (first > last) {
      return;
    }
    const int64_t end = std::midpoint(first, last);
    scores[end] = -1;
    for (int64_t start = least_start; start <= std::min(greatest_start, end - 1); ++start) {
      const long double score =
          earlier[start] + (sums.moments[end] - sums.moments[start]) * sums.mean(start, end);
      starts[end] = score > scores[end] ? start : starts[end];
      scores[end] = std::max(scores[end], score);
    }
    solve(first, end - 1, least_start, starts[end]);
    solve(end + 1, last, starts[end], greatest_start);
  }
};

}  // namespace

// N. Otsu, "A threshold selection method from gray-level histograms", 1979.
double otsu_split(Histogram counts) {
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
  return static_cast<double>(best);
}

// J.-C. Yen, F.-J. Chang and S. Chang, "A new criterion for automatic multilevel thresholding",
// 1995. It rounds to float32 where scikit-image does, to settle near ties as that does.
double yen_split(Histogram counts) {
  const auto voxels = static_cast<float>(std::reduce(counts.begin(), counts.end()));
  const auto share = [&](int64_t bin) { return static_cast<float>(counts[bin]) / voxels; };
  const int64_t last = std::ssize(counts) - 1;
  std::vector<float> squares_above(counts.size());
  for (int64_t bin = last; bin > 0; --bin) {
    squares_above[bin - 1] = squares_above[bin] + share(bin) * share(bin);
  }
  float below = 0;
  float squares_below = 0;
  float most = -std::numeric_limits<float>::infinity();
  int64_t best = 0;
  for (int64_t bin = 0; bin < last; ++bin) {
    below += share(bin);
    squares_below += share(bin) * share(bin);
    const float balance = below * (1 - below);
    const float criterion =
        std::log(1 / (squares_below * squares_above[bin]) * (balance * balance));
    if (criterion > most) {
      most = criterion;
      best = bin;
    }
  }
  return static_cast<double>(best);
}

// G. Zack, W. Rogers and S. Latt, "Automatic measurement of sister chromatid exchange frequency",
// 1977: the bin furthest below the line from the peak to the end of the longer tail.
double triangle_split(Histogram counts) {
  const int64_t peak = std::ranges::max_element(counts) - counts.begin();
  const int64_t last = std::ssize(counts) - 1;
  const bool from_top = peak < last - peak;
  const int64_t width = from_top ? last - peak : peak;
  long double most = -std::numeric_limits<long double>::infinity();
  int64_t best = peak;
  for (int64_t step = 0; step < width; ++step) {
    const int64_t bin = from_top ? last - step : step;
    const long double depth = static_cast<long double>(counts[peak]) * step -
                              static_cast<long double>(counts[bin]) * width;
    best = depth > most ? bin : best;
    most = std::max(most, depth);
  }
  return static_cast<double>(best);
}

// C. Li and P. Tam, "An iterative algorithm for minimum cross entropy thresholding", 1998.
double li_split(Histogram counts, double start, double tolerance) {
  const RunningSums sums(counts);
  if (sums.size() < 2) {
    return static_cast<double>(counts.size() - 1);
  }
  long double level = sums.mean(0, sums.size());
  // Each round moves the same way, so there are no more of them than bins.
  for (int64_t round = 0; round <= sums.size(); ++round) {
    const int64_t split = std::clamp<int64_t>(
        std::ranges::upper_bound(sums.bins, static_cast<int64_t>(std::floor(level))) -
            sums.bins.begin(),
        1, sums.size() - 1);
    const long double lower = sums.mean(0, split) - start;
    const long double upper = sums.mean(split, sums.size()) - start;
    if (lower == 0) {
      break;
    }
    const long double next = start + (upper - lower) / std::log(upper / lower);
    const bool settled = std::abs(next - level) <= tolerance;
    level = next;
    if (settled) {
      break;
    }
  }
  return static_cast<double>(level);
}

std::vector<int64_t> multi_otsu_splits(Histogram counts, int classes) {
  const RunningSums sums(counts);
  const int64_t filled = std::min<int64_t>(classes, sums.size());
  std::vector<long double> scores(sums.size() + 1);
  std::vector<std::vector<int64_t>> starts;
  for (int64_t before = 0; before < filled; ++before) {
    Divisions divisions{sums, scores};
    divisions.solve(before + 1, sums.size(), before, before == 0 ? 0 : sums.size());
    starts.push_back(divisions.starts);
    scores = divisions.scores;
  }
  std::vector<int64_t> splits(std::max<int64_t>(filled - 1, 0));
  for (int64_t before = filled - 1, end = sums.size(); before > 0; --before) {
    end = starts[before][end];
    splits[before - 1] = sums.bins[end - 1];
  }
  return splits;
}

}  // namespace intensity
