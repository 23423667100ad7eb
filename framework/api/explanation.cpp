#include "api/explanation.hpp"

#include "execute/expression.hpp"
#include "image/info.hpp"

namespace voxloom::host {
namespace {

std::string home_of(const Plan& plan, ValueId value) {
  switch (plan.homes[value].place) {
    case Home::Place::memory:
      return plan.is_image(value) ? plan.homes[value].device->id() : plan.host->id();
    case Home::Place::file: return "file";
    case Home::Place::scratch: return "scratch file";
    default: return "tiles";
  }
}

/// With data that only has the right types, which is all that source text depends on.
BoundProgram without_data(const Program& program) {
  BoundProgram bound{program};
  for (const Operand& operand : program.operands) {
    bound.data.push_back({{.type = operand.type}, vx::converted(vx::scalar(0), operand.type)});
  }
  return bound;
}

void describe_code(const Plan& plan, const Stage& stage, Explanation::Stage& result) {
  const auto name = [&](ValueId value) { return plan.graph.values[value].name; };
  if (!stage.step) {
    result.instructions = program_text(stage.loads[0], name);
    result.source = expression_source(without_data(stage.loads[0]));
    return;
  }
  const Operation& operation = stage.step->operation();
  KernelWriter writer(operation.name);
  for (size_t index = 0; index < stage.loads.size(); ++index) {
    const vx_port& port = operation.inputs[index];
    if (port.kind == VX_VALUE_IMAGE && !stage.loads[index].is_plain()) {
      result.instructions +=
          fmt::format("load of {}:\n{}", port.name, program_text(stage.loads[index], name));
      writer.add_input(port.name, without_data(stage.loads[index]));
    }
  }
  for (size_t index = 0; index < stage.stores.size(); ++index) {
    const Program& store = stage.stores[index];
    const char* port = operation.outputs[index].name;
    if (!store.is_plain()) {
      result.instructions += fmt::format("store of {}:\n{}", port, program_text(store, name));
      writer.add_output(port, stage.step->outputs()[index].type, without_data(store),
                        {.type = store.type()});
    }
  }
  result.source = result.instructions.empty() ? "" : writer.text();
}

class Explainer {
 public:
  explicit Explainer(const Plan& plan) : plan_(plan) {}

  Explanation explain() {
    for (ValueId value = 0; plan_.is_input(value); ++value) {
      add_value(value);
    }
    for (const Stage& stage : plan_.stages) {
      add_stage(stage);
    }
    for (const auto& [device, bytes] : plan_.peak_bytes) {
      result_.peak_bytes[device->id()] = bytes;
    }
    result_.notes = plan_.notes;
    return std::move(result_);
  }

 private:
  void add_value(ValueId value) {
    const GraphValue& known = plan_.graph.values[value];
    Names outputs;
    for (const GraphOutput& output : plan_.graph.outputs) {
      if (output.symbol.value == value) {
        outputs.push_back(output.name);
      }
    }
    index_[value] = result_.values.size();
    result_.values.push_back({known.name, value_kind_name(known.kind), public_info(known.info),
                              plan_.bytes(value), home_of(plan_, value), outputs});
  }

  void add_transfer(ValueId value, const std::string& from, const std::string& to) {
    if (plan_.is_image(value) && from != to && from != "tiles" && to != "tiles") {
      result_.stages.back().transfers.push_back(
          {plan_.graph.values[value].name, from, to, plan_.bytes(value)});
    }
  }

  void add_stage(const Stage& stage) {
    Explanation::Stage& result = result_.stages.emplace_back();
    result.steps = stage.steps;
    result.parts = stage.parts;
    result.operation = stage.step ? stage.step->operation().name : "";
    result.device = stage.device->id();
    for (const DevicePointer& device : stage.sharers) {
      result.sharing_devices.push_back(device->id());
    }
    for (const ValueId value : stage.reads()) {
      result.reads.push_back(index_.at(value));
      const bool arrives = std::ranges::count(stage.arrivals, value) > 0;
      if (!arrives || arrived_.emplace(value, stage.device).second) {
        add_transfer(value, home_of(plan_, value), result.device);
      }
    }
    for (const ValueId value : stage.outputs) {
      add_value(value);
      result.makes.push_back(index_.at(value));
      add_transfer(value, result.device, home_of(plan_, value));
      if (plan_.is_output(value) && plan_.homes[value].device == stage.device) {
        add_transfer(value, result.device, plan_.host->id());
      }
    }
    result.tiles = stage.tile_count;
    const int rank = stage.has(VX_OPERATION_ALL_AXES)
                         ? VX_AXIS_COUNT
                         : vx::spatial_rank(plan_.info(stage.outputs[0]));
    result.tile_shape.assign(stage.tile.rend() - rank, stage.tile.rend());
    result.working_bytes = plan_.is_transient(stage) ? 0 : stage.tile_bytes * stage.lanes;
    result.notes = stage.notes;
    describe_code(plan_, stage, result);
  }

  const Plan& plan_;
  Explanation result_;
  std::map<ValueId, size_t> index_;
  std::set<std::pair<ValueId, DevicePointer>> arrived_;
};

}  // namespace

Explanation explanation_of(const Plan& plan) { return Explainer(plan).explain(); }

}  // namespace voxloom::host
