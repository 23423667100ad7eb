#include "plan/saving.hpp"

#include <voxloom/sdk/image.hpp>

namespace voxloom::host {
namespace {

constexpr double usual_cost = 2;
constexpr double cost_of_instruction = 0.1;
/// A byte's way between pageable memory and a card, in nanoseconds.
constexpr double transfer_cost = 1.0 / 10;
/// Threads share the memory and the cores, so 16 are about 9 times as fast as one.
constexpr double scaling = 0.8;
/// Launching a step and waiting for it, in nanoseconds.
constexpr double launch_cost = 50'000;

double voxels_of(const Graph& graph, ValueId value) {
  const GraphValue& known = graph.values[value];
  return known.kind == VX_VALUE_IMAGE
             ? static_cast<double>(vx::element_count(vx::whole(known.info)))
             : 0;
}

double bytes_of(const Graph& graph, ValueId value) {
  const double voxels = voxels_of(graph, value);
  return voxels > 0 ? voxels * static_cast<double>(vx::type_bytes(graph.values[value].info.type))
                    : 0;
}

/// On one thread, in nanoseconds; nothing for a step that stays on the CPU anyway.
double cost_of(const Graph& graph, const GraphNode& node) {
  const double made = voxels_of(graph, node.outputs[0]);
  if (!node.step) {
    return made * cost_of_instruction * static_cast<double>(node.program.instructions.size());
  }
  const vx_operation& abi = node.step->operation().abi;
  if ((abi.flags & VX_OPERATION_KERNELS) == 0) {
    return 0;
  }
  const double cost = abi.cost != nullptr ? abi.cost(node.step->abi()) : usual_cost;
  const double taken = node.inputs.empty() ? 0 : voxels_of(graph, node.inputs[0]);
  return std::max(made, taken) * (std::isfinite(cost) && cost >= 0 ? cost : usual_cost);
}

}  // namespace

double saving_of(const Graph& graph, int threads) {
  double saving = 0;
  for (const GraphNode& node : graph.nodes) {
    saving += cost_of(graph, node) / std::pow(threads, scaling) - (node.step ? launch_cost : 0);
  }
  for (ValueId input = 0; input < graph.input_count; ++input) {
    saving -= bytes_of(graph, input) * transfer_cost;
  }
  for (const GraphOutput& output : graph.outputs) {
    saving -= bytes_of(graph, output.symbol.value) * transfer_cost;
  }
  return (saving - launch_cost) * 1e-9;
}

}  // namespace voxloom::host
