// A stack's slices along z, c and t.
#pragma once

#include "stack.hpp"

namespace dicom {

struct Grid {
  /// A plane of the image lies `weight` of the way from one position to the next.
  struct Plane {
    int64_t position;
    double weight;
  };

  /// For each position, its slices by channel and then by time.
  std::vector<Stack> positions;
  int64_t times = 1;
  std::vector<Plane> planes;

  [[nodiscard]] const Slice& at(int64_t position, int64_t channel, int64_t time) const {
    return positions[position][channel * times + time];
  }
};

/// Sets all of `info` but its type.
Grid arrange(Stack stack, bool resample, vx_image_info& info, const vx_sink* warnings);

}  // namespace dicom
