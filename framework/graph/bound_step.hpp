// A step as its operation sees it.
#pragma once

#include "expr/compiler.hpp"
#include "image/table_data.hpp"
#include "pipeline/steps.hpp"
#include "plugin/sink.hpp"

namespace voxloom::host {

/// Owns all that a vx_step points to.
class BoundStep {
 public:
  /// Physical lengths are converted with the spacing of `grid`.
  BoundStep(Step step, std::vector<vx_image_info> inputs, const vx_image_info& grid,
            Services& services);
  BoundStep(const BoundStep&) = delete;
  BoundStep& operator=(const BoundStep&) = delete;

  /// Gives `infer` and `expand` the table on which the shapes depend.
  void decide(const Table& table) {
    abi_.decision = decision_view_.emplace(decision_ = table).abi();
  }
  /// Compiles the step's formula over the columns of a table. Empty for a step without one.
  std::function<Program(const Symbols& columns)> formula;

  /// Lets the operation check the step and amend its outputs, which all start as `first_guess`.
  void infer(const vx_image_info& first_guess);

  [[nodiscard]] const vx_step* abi() const { return &abi_; }
  [[nodiscard]] const Operation& operation() const { return *step_.operation; }
  [[nodiscard]] const std::vector<vx_image_info>& inputs() const { return inputs_; }
  [[nodiscard]] const std::vector<vx_image_info>& outputs() const { return outputs_; }
  /// Null if the operation has no such parameter.
  [[nodiscard]] const vx_argument* argument(std::string_view name) const;
  /// Two steps with one signature compute the same from the same inputs.
  [[nodiscard]] std::string signature() const;

  /// Calls `function(sink)`, which calls the operation. A mistake that it reports is pointed at.
  template <class Function>
  void call(const Function& function) const {
    Sink sink(services_, step_.named.empty() ? operation().name : step_.named);
    check(function(sink.abi()), sink);
  }

 private:
  void check(vx_status status, const Sink& sink) const;

  Step step_;
  Services& services_;
  std::vector<vx_image_info> inputs_;
  std::vector<vx_image_info> outputs_;
  std::vector<vx_argument> arguments_;
  std::vector<const vx_image_info*> input_list_;
  std::vector<const vx_image_info*> output_list_;
  std::vector<const vx_argument*> argument_list_;
  Table decision_;
  std::optional<TableView> decision_view_;
  vx_step abi_{};
};

}  // namespace voxloom::host
