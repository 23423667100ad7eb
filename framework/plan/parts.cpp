// Works back from the outputs: each stage computes the box around all that its readers need.
#include "plan/passes.hpp"
#include "plan/regions.hpp"

namespace voxloom::host {
namespace {

vx_region whole_domain(const Plan& plan, const Stage& stage) {
  vx_region domain = vx::whole(plan.info(stage.outputs[0]));
  if (!stage.makes_images() && !stage.step->inputs().empty()) {
    const int axes = stage.has(VX_OPERATION_ALL_AXES) ? VX_AXIS_COUNT : 3;
    std::copy_n(stage.step->inputs()[0].shape, axes, domain.extent);
  }
  return domain;
}

/// The axes along which the stage can leave out what nothing reads.
uint32_t narrowable_axes(const Stage& stage) {
  if (!stage.makes_images()) {
    return 0;
  }
  switch (stage.tiling()) {
    case VX_TILING_LOCAL: return ~0U;
    case VX_TILING_LINES: return ~stage.step->operation().abi.line_axes(stage.step->abi());
    default: return stage.has(VX_OPERATION_ALL_AXES) ? 0 : vx::axis_bit(VX_C) | vx::axis_bit(VX_T);
  }
}

class PartFinder {
 public:
  explicit PartFinder(Plan& plan) : plan_(plan) {}

  /// A region that wraps around takes the whole axis.
  void want(ValueId value, const vx_region& region) {
    vx_region& box = wanted_.try_emplace(value, region).first->second;
    for (int axis = 0; axis < VX_AXIS_COUNT; ++axis) {
      const int64_t first = std::min(box.start[axis], region.start[axis]);
      const int64_t last =
          std::max(box.start[axis] + box.extent[axis], region.start[axis] + region.extent[axis]);
      const int64_t length = plan_.info(value).shape[axis];
      const bool wraps = first < 0 || last > length;
      box.start[axis] = wraps ? 0 : first;
      box.extent[axis] = wraps ? length : last - first;
    }
    plan_.parts[value] = box;
  }

  void narrow(Stage& stage) {
    for (const ValueId output : stage.outputs) {
      if (stage.makes_images() && wanted_.contains(output)) {
        want(stage.outputs[0], vx_region(wanted_[output]));
      }
    }
    for (int axis = 0; axis < VX_AXIS_COUNT; ++axis) {
      if ((narrowable_axes(stage) & vx::axis_bit(axis)) != 0) {
        stage.domain.start[axis] = plan_.parts[stage.outputs[0]].start[axis];
        stage.domain.extent[axis] = plan_.parts[stage.outputs[0]].extent[axis];
      }
    }
    for (const ValueId output : stage.outputs) {
      plan_.parts[output] = stage.domain;
    }
    for (int64_t index = 0; index < volume_count(stage); ++index) {
      want_inputs(stage, volume_at(stage, index));
    }
  }

  /// A region cannot be empty, so an input that nothing reads gets one voxel.
  void narrow_unread_inputs() {
    for (ValueId value = 0; plan_.is_input(value); ++value) {
      if (!wanted_.contains(value) && plan_.readers(value).empty()) {
        want(value, {{}, {1, 1, 1, 1, 1}});
      }
    }
  }

 private:
  void want_inputs(const Stage& stage, const vx_region& volume) {
    for (size_t index = 0; index < stage.loads.size(); ++index) {
      if (!stage.step || stage.step->operation().inputs[index].kind == VX_VALUE_IMAGE) {
        want_operands(stage.loads[index], load_region(stage, index, volume));
      }
    }
    for (const Program& store : stage.stores) {
      want_operands(store, volume);
    }
  }

  void want_operands(const Program& program, const vx_region& region) {
    for (const Operand& operand : program.operands) {
      if (operand.form == Operand::Form::image) {
        want(operand.value, operand_region(plan_, program, operand, region));
      }
    }
  }

  Plan& plan_;
  std::map<ValueId, vx_region> wanted_;
};

}  // namespace

void find_parts(Plan& plan, const PlanRequest& request) {
  for (Stage& stage : plan.stages) {
    stage.domain = whole_domain(plan, stage);
  }
  if (std::ranges::any_of(request.outputs,
                          [](const Endpoint& output) { return output.part.has_value(); })) {
    PartFinder finder(plan);
    for (size_t index = 0; index < request.outputs.size(); ++index) {
      const ValueId value = plan.graph.outputs[index].symbol.value;
      finder.want(value, request.outputs[index].part.value_or(vx::whole(plan.info(value))));
    }
    std::for_each(plan.stages.rbegin(), plan.stages.rend(),
                  [&](Stage& stage) { finder.narrow(stage); });
    finder.narrow_unread_inputs();
  }
  for (ValueId value = 0; value < std::ssize(request.inputs); ++value) {
    const std::optional<vx_region>& given = request.inputs[value].part;
    if (given && (plan.is_output(value) || !plan.readers(value).empty()) &&
        !lies_within(plan.parts[value], *given)) {
      fail(Kind::usage,
           "the part of '{}' that is given is too small; Context::outline says what is needed",
           plan.graph.values[value].name);
    }
    plan.parts[value] = given.value_or(plan.parts[value]);
  }
}

}  // namespace voxloom::host
