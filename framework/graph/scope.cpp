#include "graph/scope.hpp"

#include <voxloom/sdk/types.hpp>

namespace voxloom::host {
namespace {

vx_scalar number_for_code(const Node& value, const std::string& name, const Position& position) {
  if (const auto truth = parse_truth(value.text)) {
    return vx::scalar(*truth ? 1 : 0);
  }
  const auto number = parse_number(value.text);
  if (!number) {
    const bool is_from_other_file = value.position.source && position.source &&
                                    value.position.source != position.source &&
                                    !value.position.source->name.empty();
    fail_at(is_from_other_file ? value.position : position,
            "in an expression, ${} must be a number, not {}", name, value.description());
  }
  return *number;
}

Node own_parameters(const Step& step) {
  Node parameters;
  for (size_t index = 0; index < step.arguments.size(); ++index) {
    parameters.set(scalar_node(step.operation->parameters[index].name), step.arguments[index].node);
  }
  return parameters;
}

uint32_t choice_of(const Step& step, std::string_view name) {
  const int index = step.operation->parameter_index(name);
  return index < 0 ? 0 : step.arguments[index].choice;
}

}  // namespace

Scope::Scope(Node parameters, Functions functions)
    : definitions_(
          std::make_shared<Definitions>(Definitions{std::move(parameters), std::move(functions)})) {
}

Scope::Scope(const Step& step, const std::vector<NamedSymbol>& inputs)
    : Scope(own_parameters(step), Functions()) {
  for (size_t index = 0; index < inputs.size(); ++index) {
    define(step.operation->inputs[index].name, inputs[index].symbol);
  }
}

void Scope::define(const std::string& name, const Symbol& symbol) {
  symbols_[name] = symbol;
  const int64_t* shape = symbol.info.shape;
  longest_axis_ = std::max({longest_axis_, shape[VX_X], shape[VX_Y], shape[VX_Z]});
}

CompiledCode Scope::compile(const Syntax& code, const Step& step) const {
  const auto parameter = [&](const std::string& name, const Position& position) {
    return number_for_code(parameter_value(name, position, parameters()), name, position);
  };
  return compile_code(
      code, {symbols_, definitions_->functions, parameter, longest_axis_, choice_of(step, "border"),
             choice_of(step, "fast_math") != 0, step.formula.has_value()});
}

std::function<Program(const Symbols&)> Scope::formula(const Syntax& code, const Step& step) const {
  return [step, code, definitions = definitions_](const Symbols& columns) {
    Scope scope(definitions);
    scope.symbols_ = columns;
    Program program = scope.compile(code, step).program;
    if (std::ranges::any_of(program.operands, &Operand::is_shifted)) {
      fail_at(code.position, "a table's rows have no neighbours");
    }
    return program;
  };
}

}  // namespace voxloom::host
