// The lower envelope of a line's parabolas, on the CPU.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

namespace segmentation {

inline constexpr float far_away = std::numeric_limits<float>::infinity();

class Envelope {
 public:
  Envelope(int64_t places, float weight) : parabolas_(places), places_(places), weight_(weight) {}

  /// Nothing beyond a zero is nearer than that zero, so each stretch between zeros stands alone.
  void spread(float* line) {
    for (int64_t first = 0; first < places_; ++first) {
      if (line[first] != 0) {
        const int64_t last = std::find(line + first, line + places_, 0.0F) - line;
        const int64_t start = std::max<int64_t>(first - 1, 0);
        spread(line + start, std::min(last + 1, places_) - start);
        first = last;
      }
    }
  }

 private:
  struct Parabola {
    int64_t site;
    /// The first place where it is the lowest.
    int64_t start;
    float value;
  };

  void spread(float* line, int64_t count) {
    int64_t stacked = 0;
    for (int64_t site = 0; site < count; ++site) {
      const float value = line[site];
      double crossing = value < far_away ? -1 : static_cast<double>(count);
      for (; stacked > 0 && value < far_away; --stacked, crossing = -1) {
        const Parabola& top = parabolas_[stacked - 1];
        const auto apart = static_cast<double>(site - top.site);
        crossing =
            static_cast<double>(top.site) + ((value - top.value) / (weight_ * apart) + apart) / 2;
        if (crossing >= static_cast<double>(top.start)) {
          break;
        }
      }
      if (crossing < static_cast<double>(count - 1)) {
        parabolas_[stacked++] = {site, static_cast<int64_t>(crossing) + 1, value};
      }
    }
    for (int64_t place = count - 1; stacked > 0; --place) {
      const Parabola& top = parabolas_[stacked - 1];
      const auto apart = static_cast<float>(place - top.site);
      line[place] = top.value + weight_ * (apart * apart);
      stacked -= place == top.start ? 1 : 0;
    }
  }

  std::vector<Parabola> parabolas_;
  int64_t places_;
  float weight_;
};

}  // namespace segmentation
