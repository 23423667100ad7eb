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
};

Demand demand_of(const Plan& plan, const Stage& stage, const Extent& tile);
bool fits(const Demand& demand, const Device& device, int64_t bytes);

Extent whole_tile(const Stage& stage);
/// A tile that fits in `bytes` with little traffic, or the smallest tile if none fits.
Extent choose_tile(const Plan& plan, const Stage& stage, int64_t bytes);
/// The traffic of all tiles of a volume.
double total_traffic(const Plan& plan, const Stage& stage, const Extent& tile);

}  // namespace voxloom::host
