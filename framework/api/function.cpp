// A program's function behind the descriptor of an operation.
#include <voxloom/sdk/operation_descriptor.hpp>

#include "api/access.hpp"
#include "api/recent_runs.hpp"
#include "batch/runtime.hpp"
#include "image/info.hpp"

namespace voxloom {
namespace {

using namespace host;

class FunctionOperation {
 public:
  FunctionOperation(std::string name, voxloom::Function function)
      : name_(std::move(name)),
        function_(std::move(function)),
        input_names_(function_.input_count),
        descriptor_(schema()) {}

  [[nodiscard]] const vx_operation* abi() const { return descriptor_.abi(); }

 private:
  vx::Operation schema() {
    vx::Operation operation = {.name = name_.c_str(),
                               .summary = "A function of the program.",
                               .inputs = {},
                               .flags = VX_OPERATION_NATIVE | VX_OPERATION_READS_ROWS,
                               .infer = infer,
                               .tiling = function_.halo ? VX_TILING_LOCAL : VX_TILING_NONE,
                               .input_region = input_region,
                               .scratch_bytes = scratch_bytes,
                               .run = run,
                               .data = this};
    for (std::string& input : input_names_) {
      input = fmt::format("input{}", operation.inputs.size() + 1);
      operation.inputs.push_back({input.c_str()});
    }
    return operation;
  }

  static const voxloom::Function& of(const vx::Step& step) {
    return vx::data_of<FunctionOperation>(step).function_;
  }

  static vx_type input_type(const vx::Step& step, uint32_t index) {
    return static_cast<vx_type>(
        of(step).input_type.value_or(static_cast<PixelType>(step.input(index).type)));
  }

  static void infer(const vx::Step& step, vx::Outputs outputs) {
    outputs[0]->type = static_cast<vx_type>(
        of(step).result_type.value_or(static_cast<PixelType>(input_type(step, 0))));
  }

  static vx::Needed input_region(const vx::Step& step, uint32_t, const vx_region& region) {
    return vx::with_halo(region, of(step).halo.value_or(std::array<int64_t, 3>{}),
                         VX_BORDER_NEAREST);
  }

  /// Copies of the inputs, and the function's result.
  static int64_t scratch_bytes(const vx::Step& step, const vx_device_info&,
                               const vx_region& region) {
    int64_t each = vx::type_bytes(step.output().type);
    for (uint32_t index = 0; index < step.input_count(); ++index) {
      each += vx::type_bytes(input_type(step, index));
    }
    return each * vx::element_count(input_region(step, 0, region).region);
  }

  static Image input_of(const vx::Call& call, uint32_t index) {
    vx_image_info info = cropped(call.input(index), call.input_region(index));
    info.type = input_type(call, index);
    info.axes &= vx::axis_bit(VX_C) - 1;
    info.flags = 0;
    const BufferPointer spare = host_buffer(vx::byte_count(info));
    const void* pixels = vx::with_type(info.type, [&]<class T>(T) -> const void* {
      return call.reader<T>(index).read(0, vx::element_count(vx::whole(info)),
                                        reinterpret_cast<T*>(spare->data));
    });
    return Image::wrap(public_info(info), pixels, spare);
  }

  static void run(const vx::Call& call) {
    std::vector<Image> inputs;
    inputs.reserve(call.input_count());
    for (uint32_t index = 0; index < call.input_count(); ++index) {
      inputs.push_back(input_of(call, index));
    }
    const Image result = of(call).body(inputs);
    const vx_image_info& made = Access::state(result)->info;
    if (const vx_image_info& given = Access::state(inputs[0])->info;
        !std::ranges::equal(made.shape, given.shape)) {
      throw vx::invalid(fmt::format("it made {} from {}, but must keep the shape", shape_text(made),
                                    shape_text(given)));
    }
    vx_region padded = call.input_region();
    std::copy_n(call.region().start + VX_C, 2, padded.start + VX_C);
    const vx::Runs runs(padded, call.region());
    vx::with_type(made.type, [&]<class T>(T) {
      const vx::Writer<T> writer = call.writer<T>();
      for (int64_t index = 0; index < runs.count(); ++index) {
        writer.copy(index * runs.length(), runs.length(),
                    result.pixels<T>().data() + runs.start(index));
      }
    });
  }

  std::string name_;
  voxloom::Function function_;
  Names input_names_;
  vx::OperationDescriptor descriptor_;
};

}  // namespace

void Context::define(const std::string& name, voxloom::Function function) {
  if (!is_identifier(name)) {
    fail(Kind::usage, "'{}' cannot name an operation; use letters, digits and underscores", name);
  }
  if (!function.body || function.input_count == 0 ||
      (function.halo && std::ranges::min(*function.halo) < 0)) {
    fail(Kind::usage, "the function '{}' needs a body, at least one input, and no negative halo",
         name);
  }
  const auto operation = std::make_shared<FunctionOperation>(name, std::move(function));
  runtime_->registry().add_operation({operation, operation->abi()});
  recent_runs_->clear();
}

}  // namespace voxloom
