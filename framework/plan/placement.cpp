#include "device/selector.hpp"
#include "plan/passes.hpp"

namespace voxloom::host {
namespace {

Stage stage_of(const GraphNode& node, const Plan& plan) {
  Stage stage{{node.step_id}, {node.id}, node.position, nullptr, node.step};
  stage.outputs = node.outputs;
  if (!node.step) {
    stage.loads = {node.program};
    return stage;
  }
  for (const ValueId input : node.inputs) {
    const auto form = plan.is_image(input) ? Operand::Form::image : Operand::Form::scalar;
    stage.loads.push_back(plain_program({form, plan.info(input).type, input}));
  }
  for (const ValueId output : node.outputs) {
    if (plan.is_image(output)) {
      stage.stores.push_back(plain_program({Operand::Form::result, plan.info(output).type}));
    }
  }
  return stage;
}

bool needs_float64(const Stage& stage) {
  const auto uses = [&](const Program& program) {
    // An operation reads its scalars and tables on the host.
    const bool on_device = !stage.step || program.is_plain();
    return on_device && program.uses(VX_FLOAT64);
  };
  return std::ranges::any_of(stage.loads, uses) || std::ranges::any_of(stage.stores, uses);
}

/// Why the device cannot run the stage, or nothing.
std::string obstacle(const Stage& stage, const Device& device) {
  if (stage.step && !stage.has(device.native() ? VX_OPERATION_NATIVE : VX_OPERATION_KERNELS)) {
    return fmt::format("{} runs only on {}", stage.step->operation().name,
                       device.native() ? "devices that compile kernels" : "the host");
  }
  if (!device.native() && !device.has(VX_FEATURE_FLOAT64) && needs_float64(stage)) {
    return fmt::format("it works in float64, which {} lacks", device.id());
  }
  return "";
}

DevicePointer pinned_device(const Node& selector, DeviceList& devices) {
  try {
    return select_devices(devices, selector.text).front();
  } catch (const Error& error) {
    if (error.kind() != Kind::usage) {
      throw;
    }
    fail_at(selector.position, "{}", error.what());
  }
}

}  // namespace

void place_steps(Plan& plan, const PlanRequest& request, DeviceList& devices) {
  for (const GraphNode& node : plan.graph.nodes) {
    Stage& stage = plan.stages.emplace_back(stage_of(node, plan));
    stage.pinned = !node.device.is(Node::Form::null) && node.device.text != "auto";
    stage.device = stage.pinned ? pinned_device(node.device, devices) : request.devices.front();
    const auto is_image = [&](ValueId value) { return plan.is_image(value); };
    if (stage.has(VX_OPERATION_NATIVE) && std::ranges::none_of(node.inputs, is_image) &&
        std::ranges::none_of(node.outputs, is_image)) {
      stage.device = plan.host;  // Tables and scalars lie there anyway, so this is no fallback.
    }
    const std::string reason = obstacle(stage, *stage.device);
    if (reason.empty()) {
      continue;
    }
    if (stage.pinned || !request.fallback || !obstacle(stage, *plan.host).empty()) {
      const std::string message = fmt::format(
          "{} cannot run on {}: {}{}", node.id, stage.device->id(), reason,
          stage.pinned || request.fallback ? "" : "; without --no-fallback it moves to the CPU");
      throw Error(Kind::unsupported, point_at(node.position, message));
    }
    stage.notes.push_back(fmt::format("moved from {}: {}", stage.device->id(), reason));
    stage.device = plan.host;
  }
  plan.link_all();
}

}  // namespace voxloom::host
