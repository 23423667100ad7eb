// The size of a stage's tiles.
#pragma once

#include "plan/plan.hpp"

namespace voxloom::host {

/// What computing one region takes, with the transient values that feed it.
struct Demand {
  /// On the stage's device, besides the values that are kept there.
  int64_t bytes = 0;
  int64_t largest_buffer = 0;
  /// Elements in the largest region that a kernel sees.
  int64_t largest_region = 0;
  /// The bytes that are read and written, plus a toll for each run of them that lies apart.
  double traffic = 0;
  /// The same without the toll; and with the whole of each block that is touched, and no
  /// transients.
  double moved = 0;
  double moved_in_blocks = 0;
};

Demand demand_of(const Plan& plan, const Stage& stage, const Extent& tile);
bool fits(const Demand& demand, const Device& device, int64_t bytes);

/// Says that a stage does not fit in `room`, which is its part of the device's `budget`.
[[noreturn]] void refuse(const Stage& stage, const Demand& demand, int64_t room, int64_t budget);

uint32_t divisible_axes(const Stage& stage);
/// The next shorter length that cuts `total` into equal parts.
int64_t shortened(int64_t length, int64_t total);
/// The tiles of a volume, with those at its ends counted by their size.
double share_count(const Stage& stage, const Extent& tile);

Extent whole_tile(const Stage& stage);
/// A tile that fits in `bytes` with little traffic, or the smallest tile if none fits.
Extent choose_tile(const Plan& plan, const Stage& stage, int64_t bytes);
/// The traffic of all tiles of a volume.
double total_traffic(const Plan& plan, const Stage& stage, const Extent& tile);
/// Likewise, in the plan's blocks.
double block_traffic(const Plan& plan, const Stage& stage, const Extent& tile);

/// Whether the tiles are so small beside their halos that the stage would hardly end.
bool is_mostly_halo(const Plan& plan, const Stage& stage, const Extent& tile);
[[noreturn]] void refuse_halos(const Stage& stage, int64_t budget);

}  // namespace voxloom::host
