// Homes and tiles for a plan that many processes run.
#pragma once

#include "plan/plan.hpp"

namespace voxloom::host {

struct Spread {
  /// The working memory of each worker.
  int64_t memory = 0;
  /// A stage is cut into at least so many tiles, as far as that costs little.
  int64_t tasks = 1;
};

/// Completes an outline whose `blocks` are set. The result depends on `spread` and on the kind of
/// device, and on nothing else of this machine. Throws if a stage cannot be made to fit.
void spread_plan(Plan& plan, const Spread& spread);

/// What a stage's tiles read, with the transient values replaced by what those read.
std::set<ValueId> stored_reads(const Plan& plan, const Stage& stage);

}  // namespace voxloom::host
