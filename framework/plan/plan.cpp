#include "plan/plan.hpp"

#include <fmt/format.h>

#include <voxloom/sdk/image.hpp>

#include "plan/passes.hpp"

namespace voxloom::host {

std::set<ValueId> Stage::reads() const {
  std::set<ValueId> values;
  for (const auto* programs : {&loads, &stores}) {
    for (const Program& program : *programs) {
      for (const Operand& operand : program.operands) {
        if (operand.is_value()) {
          values.insert(operand.value);
        }
      }
    }
  }
  return values;
}

uint32_t Stage::tiling() const {
  return step ? step->operation().abi.tiling : uint32_t{VX_TILING_LOCAL};
}

bool Plan::is_output(ValueId value) const {
  return std::ranges::any_of(
      graph.outputs, [&](const GraphOutput& output) { return output.symbol.value == value; });
}

int64_t Plan::bytes(ValueId value) const {
  return is_image(value) ? vx::element_count(parts[value]) * vx::type_bytes(info(value).type) : 0;
}

void Plan::link(size_t stage) {
  for (const ValueId value : stages[stage].reads()) {
    links[value].readers.insert(stage);
  }
  for (const ValueId value : stages[stage].outputs) {
    links[value].producer = stage;
  }
}

void Plan::unlink(size_t stage) {
  for (const ValueId value : stages[stage].reads()) {
    links[value].readers.erase(stage);
  }
}

void Plan::link_all() {
  links.assign(graph.values.size(), {});
  for (size_t stage = 0; stage < stages.size(); ++stage) {
    link(stage);
  }
}

Plan outline_plan(Graph graph, const PlanRequest& request, DeviceList& devices) {
  Plan plan{std::move(graph), devices.native(), request.guards_memory};
  for (const GraphValue& value : plan.graph.values) {
    plan.parts.push_back(vx::whole(value.info));
  }
  if (plan.graph.undecided) {
    plan.notes.push_back(
        fmt::format("{} is computed first, and decides shapes that are shown here at their largest",
                    plan.graph.values[*plan.graph.undecided].name));
  }
  remove_repeated_steps(plan);
  remove_dead_steps(plan);
  place_steps(plan, request, devices);
  if (request.fuse) {
    fuse_stages(plan);
  }
  find_parts(plan, request);
  return plan;
}

Plan make_plan(Graph graph, const PlanRequest& request, DeviceList& devices) {
  Plan plan = outline_plan(std::move(graph), request, devices);
  fit_memory(plan, request);
  return plan;
}

double work_of(const Graph& graph) {
  double work = 0;
  for (const GraphNode& node : graph.nodes) {
    // An expression mostly fuses, and costs about what its transfer to a GPU would.
    const double weight = node.step ? 1 : 0.1;
    work += weight * vx::element_count(vx::whole(graph.values[node.outputs[0]].info));
  }
  return work;
}

}  // namespace voxloom::host
