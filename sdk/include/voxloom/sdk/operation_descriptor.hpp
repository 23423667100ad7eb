// Turns a vx::Operation into the ABI's descriptor.
#pragma once

#include <voxloom/sdk/operation.hpp>

namespace vx {

class OperationDescriptor {
 public:
  explicit OperationDescriptor(Operation operation) : operation_(std::move(operation)) {
    describe_schema();
    abi_.data = &operation_;
    abi_.expression = operation_.expression;
    abi_.expansion = operation_.expansion;
    abi_.tiling = operation_.tiling;
    abi_.infer = operation_.infer != nullptr ? infer : nullptr;
    abi_.expand = operation_.expand != nullptr ? expand : nullptr;
    abi_.run = operation_.run != nullptr ? run : nullptr;
    abi_.input_region = operation_.input_region != nullptr ? input_region : nullptr;
    abi_.line_axes = operation_.line_axes != nullptr ? line_axes : nullptr;
    abi_.partial = operation_.partial != nullptr ? partial : nullptr;
    abi_.merge = operation_.merge != nullptr ? merge : nullptr;
    abi_.scratch_bytes = operation_.scratch_bytes != nullptr ? scratch_bytes : nullptr;
    abi_.cost = operation_.cost != nullptr ? cost : nullptr;
  }
  OperationDescriptor(const OperationDescriptor&) = delete;
  OperationDescriptor& operator=(const OperationDescriptor&) = delete;

  [[nodiscard]] const vx_operation* abi() const { return &abi_; }

 private:
  static std::vector<vx_port> ports(const std::vector<Port>& declared) {
    std::vector<vx_port> result;
    result.reserve(declared.size());
    for (const Port& port : declared) {
      result.push_back({sizeof(vx_port), port.kind, port.name, port.help, port.flags});
    }
    return result;
  }

  void describe_schema() {
    inputs_ = ports(operation_.inputs);
    outputs_ = ports(operation_.outputs);
    for (Parameter& parameter : operation_.parameters) {
      parameter.choices.push_back(nullptr);
      const uint32_t flags = parameter.flags | (parameter.minimum ? VX_PARAMETER_MINIMUM : 0U) |
                             (parameter.maximum ? VX_PARAMETER_MAXIMUM : 0U);
      parameters_.push_back({sizeof(vx_parameter), parameter.kind, parameter.name, parameter.help,
                             parameter.default_value, parameter.choices.data(), parameter.unit,
                             flags, parameter.minimum.value_or(0), parameter.maximum.value_or(0)});
    }
    input_list_ = pointer_list(inputs_);
    output_list_ = pointer_list(outputs_);
    parameter_list_ = pointer_list(parameters_);
    abi_.flags = operation_.flags;
    abi_.name = operation_.name;
    abi_.summary = operation_.summary;
    abi_.help = operation_.help;
    abi_.inputs = input_list_.data();
    abi_.outputs = output_list_.data();
    abi_.parameters = parameter_list_.data();
  }

  static const Operation& of(const vx_step* step) {
    return *static_cast<const Operation*>(step->operation->data);
  }

  static vx_status infer(const vx_step* step, vx_image_info* const* outputs, const vx_sink* sink) {
    return guard(sink, [&] { of(step).infer(Step(step), {outputs, of(step).outputs.size()}); });
  }
  static vx_status expand(const vx_step* step, const vx_bytes_sink* steps, const vx_sink* sink) {
    return guard(sink, [&] { append(steps, of(step).expand(Step(step))); });
  }
  static vx_status run(const vx_call* call, const vx_sink* sink) {
    return guard(sink, [&] { of(call->step).run(Call(call)); });
  }
  static vx_status input_region(const vx_step* step, uint32_t input, vx_region* region,
                                uint32_t* periodic, const vx_sink* sink) {
    return guard(sink, [&] {
      const Needed needed = of(step).input_region(Step(step), input, *region);
      *region = needed.region;
      *periodic = needed.periodic;
    });
  }
  static uint32_t line_axes(const vx_step* step) noexcept { return of(step).line_axes(Step(step)); }
  static vx_status partial(const vx_call* call, const vx_bytes_sink* state, const vx_sink* sink) {
    return guard(sink, [&] { of(call->step).partial(Call(call), StateWriter(state)); });
  }
  static vx_status merge(const vx_step* step, const vx_bytes* states, uint32_t count,
                         uint32_t complete, const vx_bytes_sink* merged, const vx_sink* sink) {
    return guard(sink, [&] {
      of(step).merge(Step(step), {states, count}, complete != 0, StateWriter(merged));
    });
  }
  static uint64_t scratch_bytes(const vx_step* step, const vx_device_info* device,
                                const vx_region* region) noexcept {
    return of(step).scratch_bytes(Step(step), *device, *region);
  }
  static double cost(const vx_step* step) noexcept { return of(step).cost(Step(step)); }

  Operation operation_;
  std::vector<vx_port> inputs_;
  std::vector<vx_port> outputs_;
  std::vector<vx_parameter> parameters_;
  std::vector<const vx_port*> input_list_;
  std::vector<const vx_port*> output_list_;
  std::vector<const vx_parameter*> parameter_list_;
  vx_operation abi_ = sized<vx_operation>();
};

}  // namespace vx
