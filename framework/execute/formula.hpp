// An expression over the columns of a table.
#pragma once

#include "device/lane.hpp"
#include "graph/bound_step.hpp"

namespace voxloom::host {

/// Fills a value for each row. The lane is a native device's.
void evaluate_formula(const BoundStep& step, const Table& table, double* values, Lane& lane);

}  // namespace voxloom::host
