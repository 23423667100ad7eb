// The regions that a stage computes, and those that it reads for them.
#pragma once

#include <voxloom/sdk/image.hpp>

#include "plan/plan.hpp"

namespace voxloom::host {

/// The domain's volumes, each of which the stage computes on its own, in the order of memory.
int64_t volume_count(const Stage& stage);
vx_region volume_at(const Stage& stage, int64_t index);

int64_t tile_count(const vx_region& volume, const Extent& tile);
vx_region tile_at(const vx_region& volume, const Extent& tile, int64_t index);

/// The region over which the stage's load program `index` is computed, for `region` of its domain.
/// Along a periodic axis it may reach past the image.
vx_region load_region(const Stage& stage, size_t index, const vx_region& region);

/// The part of an image operand that `program` reads to compute `region`. It has the region's own
/// spatial extent unless the program reads neighbours in that image.
vx_region operand_region(const Plan& plan, const Program& program, const Operand& operand,
                         const vx_region& region);

bool lies_within(const vx_region& part, const vx_region& outer);

}  // namespace voxloom::host
