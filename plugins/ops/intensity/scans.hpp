// The inner loops of ranges and histograms on the CPU.
#pragma once

#include <voxloom/abi/base.h>

namespace intensity {

/// A guess at each value's bin, which holds unless it is within `margin` of a whole number.
struct BinGuess {
  float origin;
  float scale;
  float margin;
};

inline constexpr uint16_t uncertain_bin = 256;

/// `range` holds the least and the greatest finite value so far, of the pixels' type.
void widen_range(vx_type type, const void* pixels, int64_t count, void* range);
/// Gives each value a bin below 256, or `uncertain_bin`.
void guess_bins(vx_type type, const void* pixels, int64_t count, const BinGuess& guess,
                uint16_t* bins);

}  // namespace intensity
