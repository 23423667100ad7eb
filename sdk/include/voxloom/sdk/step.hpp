// A step's inputs, outputs and arguments, as an operation reads them.
#pragma once

#include <string_view>

#include <voxloom/abi/operation.h>
#include <voxloom/sdk/error.hpp>
#include <voxloom/sdk/image.hpp>

namespace vx {

class Step {
 public:
  explicit Step(const vx_step* step) : step_(step) {}

  [[nodiscard]] const vx_step* abi() const { return step_; }
  [[nodiscard]] const vx_host* host() const { return step_->host; }
  [[nodiscard]] uint32_t input_count() const { return step_->input_count; }
  [[nodiscard]] const vx_image_info& input(uint32_t index = 0) const {
    return *step_->inputs[index];
  }
  [[nodiscard]] const vx_image_info& output(uint32_t index = 0) const {
    return *step_->outputs[index];
  }

  [[nodiscard]] const vx_argument& argument(std::string_view name) const {
    const auto parameters = entries(step_->operation->parameters);
    for (size_t index = 0; index < parameters.size(); ++index) {
      if (name == parameters[index]->name) {
        return *step_->arguments[index];
      }
    }
    throw Error(VX_ERROR_INTERNAL, text("the operation declares no parameter '", name, "'"));
  }

  [[nodiscard]] bool has(std::string_view name) const { return argument(name).present != 0; }
  [[nodiscard]] uint32_t choice(std::string_view name) const { return argument(name).choice; }

  template <class T = double>
  [[nodiscard]] T number(std::string_view name) const {
    return value_of<T>(argument(name).number);
  }

  template <class T = double>
  [[nodiscard]] std::array<T, 3> per_axis(std::string_view name) const {
    const auto& values = argument(name).per_axis;
    return {cast<T>(values[VX_X]), cast<T>(values[VX_Y]), cast<T>(values[VX_Z])};
  }

 private:
  const vx_step* step_;
};

}  // namespace vx
