#include "plan/transients.hpp"

namespace voxloom::host {
namespace {

/// Estimating a tile and computing it both recurse along a chain.
constexpr int longest_chain = 32;

bool can_be_transient(const Plan& plan, const Stage& stage) {
  const ValueId value = stage.outputs[0];
  const auto& readers = plan.readers(value);
  if (stage.tiling() != VX_TILING_LOCAL || stage.outputs.size() > 1 || plan.is_output(value) ||
      !plan.is_image(value) || readers.size() != 1) {
    return false;
  }
  const Stage& reader = plan.stages[*readers.begin()];
  return reader.device == stage.device && reader.tiling() != VX_TILING_NONE &&
         !reader.reads_twice() && !reader.has(VX_OPERATION_ALL_AXES);
}

}  // namespace

void make_transient(Plan& plan, const std::function<bool(const Stage&)>& wanted) {
  std::vector<int> chains(plan.graph.values.size());
  for (const Stage& stage : plan.stages) {
    int chain = 1;
    for (const ValueId value : stage.reads()) {
      chain = std::max(chain, chains[value] + 1);
    }
    if (chain <= longest_chain && can_be_transient(plan, stage) && wanted(stage)) {
      plan.homes[stage.outputs[0]] = {Home::Place::transient};
      chains[stage.outputs[0]] = chain;
    }
  }
}

std::vector<ValueId> store_transient_inputs(Plan& plan, const Stage& stage) {
  std::vector<ValueId> stored;
  for (const ValueId value : stage.reads()) {
    if (plan.homes[value].place == Home::Place::transient) {
      plan.homes[value] = {Home::Place::scratch};
      stored.push_back(value);
    }
  }
  return stored;
}

size_t moment_of(const Plan& plan, size_t stage) {
  while (plan.is_transient(plan.stages[stage])) {
    stage = *plan.readers(plan.stages[stage].outputs[0]).begin();
  }
  return stage;
}

}  // namespace voxloom::host
