#include <numeric>

#include <fmt/format.h>

#include "plan/passes.hpp"

namespace voxloom::host {
namespace {

std::string signature_of(const GraphNode& node, const Plan& plan) {
  const std::string body =
      node.step ? node.step->signature()
                : program_text(node.program, [](ValueId value) { return std::to_string(value); });
  return fmt::format("{}|{}|{}|{}", node.device.text, fmt::join(node.inputs, ","),
                     fmt::join(plan.info(node.outputs[0]).shape, ","), body);
}

}  // namespace

void remove_repeated_steps(Plan& plan) {
  std::vector<ValueId> same(plan.graph.values.size());
  std::iota(same.begin(), same.end(), 0);
  std::map<std::string, size_t> seen;
  std::vector<GraphNode> kept;
  for (GraphNode& node : plan.graph.nodes) {
    for (ValueId& input : node.inputs) {
      input = same[input];
    }
    if (!node.step) {
      node.program = with_operands(node.program, [&](Operand operand) {
        operand.value = operand.is_value() ? same[operand.value] : operand.value;
        return operand;
      });
    }
    const auto [entry, is_new] = seen.try_emplace(signature_of(node, plan), kept.size());
    if (is_new) {
      kept.push_back(std::move(node));
      continue;
    }
    const GraphNode& first = kept[entry->second];
    plan.notes.push_back(fmt::format("{} repeats {}, whose result it shares", node.id, first.id));
    for (size_t index = 0; index < node.outputs.size(); ++index) {
      same[node.outputs[index]] = first.outputs[index];
    }
  }
  plan.graph.nodes = std::move(kept);
  for (GraphOutput& output : plan.graph.outputs) {
    output.symbol.value = same[output.symbol.value];
  }
}

}  // namespace voxloom::host
