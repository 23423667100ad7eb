// Values that are never whole: each tile of their one reader computes the part that it needs.
#pragma once

#include "plan/plan.hpp"

namespace voxloom::host {

/// Halos add up along a chain. Once tiles move so many times the bytes of one whole tile, storing a
/// value costs less than computing it again.
inline constexpr double most_traffic_of_chain = 2.5;

/// Gives that home to the results of the stages that `wanted` accepts, as far as they can have it.
void make_transient(Plan& plan, const std::function<bool(const Stage&)>& wanted);
/// Moves the transient values that a stage reads to scratch files, and gives them.
std::vector<ValueId> store_transient_inputs(Plan& plan, const Stage& stage);

/// The stage during which another one runs: itself, or the reader whose tiles it feeds.
size_t moment_of(const Plan& plan, size_t stage);

}  // namespace voxloom::host
