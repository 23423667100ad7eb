#include "graph/bound_step.hpp"

#include <fmt/format.h>

#include "image/info.hpp"

namespace voxloom::host {
namespace {

/// The largest volumes of electron microscopy have about 2^50.
constexpr double most_voxels_of_result = 0x1p52;

void refuse_absurd_size(const Step& step, const vx_image_info& result) {
  double voxels = 1;
  for (const int64_t length : result.shape) {
    voxels *= static_cast<double>(length);
  }
  if (voxels > most_voxels_of_result) {
    fail_at(step.position,
            "{} would make an image of {:.3g} voxels, with {} along x, y and z, and the limit is "
            "{:.2g}; check its parameters and their units",
            step.operation->name, voxels, fmt::join(result.shape, result.shape + 3, " x "),
            most_voxels_of_result);
  }
}

}  // namespace

BoundStep::BoundStep(Step step, std::vector<vx_image_info> inputs, const vx_image_info& grid,
                     Services& services)
    : step_(std::move(step)), services_(services), inputs_(std::move(inputs)) {
  for (size_t index = 0; index < step_.arguments.size(); ++index) {
    arguments_.push_back(
        bind_argument(operation().parameters[index], step_.arguments[index], grid));
  }
  input_list_ = vx::pointer_list(inputs_);
  argument_list_ = vx::pointer_list(arguments_);
  abi_ = vx::sized<vx_step>();
  abi_.input_count = inputs_.size();
  abi_.host = services.abi();
  abi_.operation = operation().original;
  abi_.inputs = input_list_.data();
  abi_.arguments = argument_list_.data();
}

void BoundStep::infer(const vx_image_info& first_guess) {
  outputs_.assign(operation().outputs.size(), first_guess);
  if (const auto function = operation().abi.infer) {
    std::vector<vx_image_info*> list;
    list.reserve(outputs_.size() + 1);
    for (vx_image_info& output : outputs_) {
      list.push_back(&output);
    }
    list.push_back(nullptr);
    call([&](const vx_sink* sink) { return function(&abi_, list.data(), sink); });
  }
  for (vx_image_info& output : outputs_) {
    refuse_absurd_size(step_, output);
    if (const std::string fault = fault_in(output); !fault.empty()) {
      fail_at(step_.position, "{} would make no valid image: {}", operation().name, fault);
    }
    if (!vx::has_axis(output, VX_C)) {
      output.flags &= ~uint32_t{VX_IMAGE_COLOR};
    }
  }
  output_list_ = vx::pointer_list(outputs_);
  abi_.outputs = output_list_.data();
}

const vx_argument* BoundStep::argument(std::string_view name) const {
  const int index = operation().parameter_index(name);
  return index < 0 ? nullptr : &arguments_[index];
}

std::string BoundStep::signature() const {
  std::string text = operation().name;
  for (const vx_argument& value : arguments_) {
    text += fmt::format("({} {} {} {:d} {} {} {} {} {})", value.present, value.number.type,
                        value.number.as.u, value.choice, value.axes, value.physical_axes,
                        fmt::join(value.per_axis, ","),
                        fmt::join(value.numbers, value.numbers + value.count, ","), value.text);
  }
  // In an expansion, a formula's "$name"s stand for arguments that this step does not hold.
  if (formula && !step_.named.empty()) {
    text += fmt::format("({})", fmt::ptr(this));
  }
  for (const vx_image_info& info : inputs_) {
    text += fmt::format("({} {} {} {} {} {})", info.flags, info.unit, info.time_step,
                        fmt::join(info.spacing, ","), fmt::join(info.origin, ","),
                        fmt::join(info.direction, ","));
  }
  return text;
}

void BoundStep::check(vx_status status, const Sink& sink) const {
  if (status != VX_ERROR_INVALID) {
    sink.check(status);
    return;
  }
  const int index = operation().parameter_index(sink.parameter());
  const bool blames_argument = index >= 0 && arguments_[index].present != 0;
  fail_at(blames_argument ? step_.arguments[index].node.position : step_.position, "{}",
          sink.message());
}

}  // namespace voxloom::host
