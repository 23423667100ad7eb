// The planner's passes, in the order in which they run.
#pragma once

#include "plan/plan.hpp"

namespace voxloom::host {

/// Lets a step that repeats an earlier one use that one's result.
void remove_repeated_steps(Plan& plan);
/// Drops the steps on which no output depends.
void remove_dead_steps(Plan& plan);
/// Makes a stage of each step, on a device that can run it.
void place_steps(Plan& plan, const PlanRequest& request, DeviceList& devices);
/// Joins expressions with each other, and then with the loads and stores of operations.
void fuse_stages(Plan& plan);
/// Narrows each stage to what the wanted parts of the outputs depend on.
void find_parts(Plan& plan, const PlanRequest& request);
/// Finds each value a home and each stage a tile, within the memory of each device.
void fit_memory(Plan& plan, const PlanRequest& request);

}  // namespace voxloom::host
