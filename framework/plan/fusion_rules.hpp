// What may fuse, and where that pays.
#pragma once

#include "plan/plan.hpp"

namespace voxloom::host {

/// The bytes that it reads for each voxel.
int64_t traffic_of(const Program& program);

/// Why an expression cannot be computed by the stages that read it, or nothing.
std::string obstacle_to_readers(const Plan& plan, const Stage& stage);
/// Why an operation's store cannot compute the expression that reads its result, or nothing.
std::string obstacle_to_store(const Plan& plan, const Stage& source, const Stage& stage);

}  // namespace voxloom::host
