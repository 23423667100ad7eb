// A plan, in the public API's terms.
#pragma once

#include <voxloom/explanation.hpp>

#include "plan/plan.hpp"

namespace voxloom::host {

Explanation explanation_of(const Plan& plan);

}  // namespace voxloom::host
