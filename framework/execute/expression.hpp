// Computes a stage that is an expression alone.
#pragma once

#include "execute/kernel_writer.hpp"

namespace voxloom::host {

void compute_expression(const BoundProgram& expression, const View& target, Lane& lane);

/// The kernel that does so on a device that is not native.
std::string expression_source(const BoundProgram& expression);

}  // namespace voxloom::host
