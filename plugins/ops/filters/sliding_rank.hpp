// The value of some rank in a large window, at a cost that follows the window's rows and not its
// voxels: T. Huang, G. Yang and G. Tang, "A fast two-dimensional median filtering algorithm", 1979.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace filters {

/// A histogram of small whole numbers that remembers where the wanted rank lay.
class SlidingRank {
 public:
  /// Offsets from a window's centre.
  struct Run {
    int64_t first;
    int64_t last;
  };

  SlidingRank(std::vector<Run> runs, int64_t rank, int64_t levels)
      : runs_(std::move(runs)), rank_(rank), fine_(levels + group), coarse_(levels / group + 1) {}

  /// Calls `emit(x, level)` for `count` windows in a row. A window that holds `winner` gives that.
  template <class Key, class Emit>
  void slide(const Key* centres, int64_t count, int64_t winner, const Emit& emit) {
    tally(centres, 1);
    for (int64_t x = 0; x < count; ++x) {
      if (x > 0) {
        const Key current = static_cast<Key>(current_);
        int64_t change = 0;
        for (const Run& run : runs_) {
          const Key leaving = centres[x - 1 + run.first];
          const Key entering = centres[x + run.last];
          --fine_[leaving];
          --coarse_[leaving / group];
          ++fine_[entering];
          ++coarse_[entering / group];
          change += (entering < current ? 1 : 0) - (leaving < current ? 1 : 0);
        }
        below_ += change;
      }
      settle();
      emit(x, winner >= 0 && fine_[winner] > 0 ? winner : current_);
    }
    tally(centres + count - 1, -1);
  }

 private:
  static constexpr int64_t group = 64;

  template <class Key>
  void tally(const Key* centre, int32_t weight) {
    for (const Run& run : runs_) {
      for (const Key key : std::span(centre + run.first, centre + run.last + 1)) {
        fine_[key] += weight;
        coarse_[key / group] += weight;
        below_ += static_cast<int64_t>(key) < current_ ? weight : 0;
      }
    }
  }

  void settle() {
    while (below_ > rank_) {
      const bool leaps = current_ % group == 0 && below_ - coarse_[current_ / group - 1] > rank_;
      current_ -= leaps ? group : 1;
      below_ -= leaps ? coarse_[current_ / group] : fine_[current_];
    }
    while (below_ + fine_[current_] <= rank_) {
      const bool leaps = current_ % group == 0 && below_ + coarse_[current_ / group] <= rank_;
      below_ += leaps ? coarse_[current_ / group] : fine_[current_];
      current_ += leaps ? group : 1;
    }
  }

  std::vector<Run> runs_;
  int64_t rank_;
  std::vector<int32_t> fine_;
  std::vector<int32_t> coarse_;
  int64_t current_ = 0;
  /// How many of the window's keys are below `current_`.
  int64_t below_ = 0;
};

}  // namespace filters
