#include <algorithm>

#include "plan/passes.hpp"

namespace voxloom::host {

void remove_dead_steps(Plan& plan) {
  std::set<ValueId> needed;
  for (const GraphOutput& output : plan.graph.outputs) {
    needed.insert(output.symbol.value);
  }
  const auto is_dead = [&](const GraphNode& node) {
    return std::ranges::none_of(node.outputs,
                                [&](ValueId value) { return needed.contains(value); });
  };
  for (auto node = plan.graph.nodes.rbegin(); node != plan.graph.nodes.rend(); ++node) {
    if (is_dead(*node)) {
      continue;
    }
    needed.insert(node->inputs.begin(), node->inputs.end());
    for (const Operand& operand : node->program.operands) {
      if (operand.is_value()) {
        needed.insert(operand.value);
      }
    }
  }
  for (const GraphNode& node : plan.graph.nodes) {
    if (is_dead(node)) {
      plan.notes.push_back(fmt::format("{} is left out: no output depends on it", node.id));
    }
  }
  std::erase_if(plan.graph.nodes, is_dead);
}

}  // namespace voxloom::host
