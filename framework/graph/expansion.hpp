// The steps that a composite operation stands for.
#pragma once

#include "graph/bound_step.hpp"
#include "graph/scope.hpp"

namespace voxloom::host {

/// `scope` is the step's own.
StepList expansion_of(const Step& step, const BoundStep& bound, const Scope& scope,
                      Registry& registry);

/// For each of the operation's outputs, once the scope holds the results of `parts`.
std::vector<Symbol> results_of_expansion(const Operation& operation, const StepList& parts,
                                         const Scope& scope);

}  // namespace voxloom::host
