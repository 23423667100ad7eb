#include "graph/graph.hpp"

#include "graph/grid.hpp"
#include "image/info.hpp"

namespace voxloom::host {
namespace {

constexpr int most_expansion_levels = 32;
constexpr size_t most_nodes = 100'000;
constexpr int64_t most_code_parts = 2'000'000;

/// The steps of a pipeline, or of one expansion.
struct Scope {
  const Node& parameters;
  const Functions& functions;
  Symbols symbols{};
  /// For an expansion, the node that it stands for.
  const GraphNode* outer = nullptr;
  int level = 0;
  /// Formulas outlive the scope, and share one copy of these.
  mutable std::shared_ptr<const std::pair<Node, Functions>> definitions{};
};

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

/// An operation's arguments, as the "$name"s of its own expression or expansion.
Node own_parameters(const Step& step) {
  Node parameters;
  for (size_t index = 0; index < step.arguments.size(); ++index) {
    parameters.set(scalar_node(step.operation->parameters[index].name), step.arguments[index].node);
  }
  return parameters;
}

Symbols own_symbols(const Step& step, const std::vector<NamedSymbol>& inputs) {
  Symbols symbols;
  for (size_t index = 0; index < inputs.size(); ++index) {
    symbols[step.operation->inputs[index].name] = inputs[index].symbol;
  }
  return symbols;
}

uint32_t choice_of(const Step& step, std::string_view name) {
  const int index = step.operation->parameter_index(name);
  return index < 0 ? 0 : step.arguments[index].choice;
}

class Builder {
 public:
  Builder(Registry& registry, Services& services, std::span<const Table> decisions)
      : registry_(registry), services_(services), decisions_(decisions) {}

  Graph build(const PipelineFile& file, const StepList& list,
              const std::vector<vx_image_info>& inputs) {
    Scope scope{list.parameters, file.functions};
    for (const vx_image_info& info : inputs) {
      const std::string& name = file.inputs[graph_.input_count++].name;
      scope.symbols[name] = new_value(name, VX_VALUE_IMAGE, info);
    }
    add_steps(list, scope);
    Names outputs = names_of(file.outputs);
    if (outputs.empty()) {
      outputs = {list.steps.empty() ? file.inputs.front().name : list.steps.back().id};
    }
    for (const std::string& name : outputs) {
      graph_.outputs.push_back({name, scope.symbols.at(name)});
    }
    return std::move(graph_);
  }

 private:
  Symbol new_value(const std::string& name, uint32_t kind, const vx_image_info& info) {
    graph_.values.push_back({name, kind, info});
    return {static_cast<ValueId>(graph_.values.size() - 1), kind, info};
  }

  void add_steps(const StepList& list, Scope& scope) {
    for (const Step& step : list.steps) {
      GraphNode node{step.id, step.id, step.position, step.device};
      if (const GraphNode* outer = scope.outer) {
        node.id = list.steps.size() == 1 ? outer->id : outer->id + "/" + step.id;
        node.step_id = outer->step_id;
        node.device = step.device.is(Node::Form::null) ? outer->device : step.device;
      }
      if (graph_.nodes.size() > most_nodes) {
        fail_at(step.position, "the pipeline expands to more than {} steps", most_nodes);
      }
      std::vector<Symbol> results = add_step(step, node, scope);
      if (step.type != VX_NO_TYPE) {
        vx_image_info info = results[0].info;
        const Operand uncast{Operand::Form::image, std::exchange(info.type, step.type),
                             results[0].value};
        results[0] = add_program(node, with_cast(plain_program(uncast), step.type), info);
      }
      const Names names = step.result_names();
      for (size_t index = 0; index < names.size(); ++index) {
        scope.symbols[names[index]] = results[index == 0 ? 0 : index - 1];
      }
    }
  }

  std::vector<Symbol> add_step(const Step& step, const GraphNode& node, const Scope& scope) {
    std::vector<NamedSymbol> inputs;
    inputs.reserve(step.inputs.size());
    for (const Reference& input : step.inputs) {
      inputs.push_back({input.name, input.position, scope.symbols.at(input.name)});
    }
    const vx_operation& abi = step.operation->abi;
    if (step.code) {
      return {add_user_code(step, node, scope, inputs)};
    }
    const vx_image_info grid = checked_grid(step, inputs);
    if (abi.expression != nullptr) {
      const Node parameters = own_parameters(step);
      const Functions none;
      const Syntax code =
          parse_code(scalar_node(abi.expression, start_of("", abi.expression, step.position)));
      const Scope own{parameters, none, own_symbols(step, inputs)};
      return {add_expression(step, node, compile(code, step, own).program, inputs, grid)};
    }
    const auto bound = bind(step, inputs, grid);
    if (step.formula) {
      if (!scope.definitions) {
        scope.definitions =
            std::make_shared<std::pair<Node, Functions>>(scope.parameters, scope.functions);
      }
      bound->formula = [step, code = *step.formula,
                        definitions = scope.definitions](const Symbols& columns) {
        const auto& [parameters, functions] = *definitions;
        Program program = compile(code, step, {parameters, functions, columns}).program;
        if (std::ranges::any_of(program.operands, &Operand::is_shifted)) {
          fail_at(code.position, "a table's rows have no neighbours");
        }
        return program;
      };
    }
    bound->infer(grid);
    return abi.run != nullptr ? add_operation(node, bound, inputs)
                              : expand(step, node, *bound, inputs, scope.level);
  }

  static vx_image_info checked_grid(const Step& step, const std::vector<NamedSymbol>& inputs) {
    std::vector<NamedSymbol> sharing;
    for (size_t index = 0; index < inputs.size(); ++index) {
      const vx_port& port = step.operation->inputs[index];
      const NamedSymbol& input = inputs[index];
      if (input.symbol.kind != port.kind) {
        fail_at(input.position, "{} needs {} {} as its {}, but '{}' is {} {}", step.operation->name,
                port.kind == VX_VALUE_IMAGE ? "an" : "a", value_kind_name(port.kind), port.name,
                input.name, input.symbol.kind == VX_VALUE_IMAGE ? "an" : "a",
                value_kind_name(input.symbol.kind));
      }
      if ((port.flags & VX_PORT_OWN_GRID) == 0 || index == 0) {
        sharing.push_back(input);
      }
    }
    return combined_grid(sharing);
  }

  std::shared_ptr<BoundStep> bind(const Step& step, const std::vector<NamedSymbol>& inputs,
                                  vx_image_info grid) {
    std::vector<vx_image_info> infos;
    infos.reserve(inputs.size());
    for (const NamedSymbol& input : inputs) {
      infos.push_back(input.symbol.info);
    }
    if (inputs.empty()) {
      // A source takes its shape from per-axis values, so it may name any axes and leave any out.
      grid.type = VX_NO_TYPE;
      grid.axes |= vx::axis_bit(VX_Y) | vx::axis_bit(VX_Z);
    }
    for (size_t index = 0; index < step.arguments.size(); ++index) {
      if (step.operation->parameters[index].kind == VX_PARAMETER_FILE &&
          !step.arguments[index].node.text.empty()) {
        graph_.files.emplace_back(step.arguments[index].node.text);
      }
    }
    const auto bound = std::make_shared<BoundStep>(step, infos, grid, services_);
    for (size_t index = 0; index < std::min(inputs.size(), step.operation->inputs.size());
         ++index) {
      if ((step.operation->inputs[index].flags & VX_PORT_DECIDES) != 0) {
        decide(*bound, inputs[index].symbol.value);
      }
    }
    return bound;
  }

  void decide(BoundStep& bound, ValueId table) {
    if (!decisions_.empty()) {
      bound.decide(decisions_.front());
      decisions_ = decisions_.subspan(1);
    } else if (!graph_.undecided) {
      graph_.undecided = table;
    }
  }

  static CompiledCode compile(const Syntax& code, const Step& step, const Scope& scope) {
    int64_t longest = 0;
    for (const auto& [name, symbol] : scope.symbols) {
      longest = std::max(longest, *std::max_element(symbol.info.shape, symbol.info.shape + 3));
    }
    const auto parameter = [&](const std::string& name, const Position& position) {
      return number_for_code(parameter_value(name, position, scope.parameters), name, position);
    };
    return compile_code(
        code, {scope.symbols, scope.functions, parameter, longest, choice_of(step, "border"),
               choice_of(step, "fast_math") != 0, step.formula.has_value()});
  }

  Symbol add_user_code(const Step& step, const GraphNode& node, const Scope& scope,
                       const std::vector<NamedSymbol>& given) {
    const CompiledCode code = compile(*step.code, step, scope);
    code_parts_ += code.parts;
    if (code_parts_ > most_code_parts) {
      fail_at(
          step.position,
          "the expressions up to here have more than {} parts, with their functions written out",
          most_code_parts);
    }
    std::vector<NamedSymbol> inputs;
    inputs.reserve(code.mentions.size());
    for (const Mention& mention : code.mentions) {
      inputs.push_back({mention.name, mention.position, scope.symbols.at(mention.name)});
    }
    const auto is_image = [](const NamedSymbol& in) { return in.symbol.kind == VX_VALUE_IMAGE; };
    if (std::ranges::none_of(inputs, is_image)) {
      if (given.empty() || !is_image(given[0])) {
        fail_at(step.position, "the code names no image; say with `in` whose grid it fills");
      }
      inputs.insert(inputs.begin(), given[0]);
    }
    return add_expression(step, node, code.program, inputs, combined_grid(inputs));
  }

  Symbol add_expression(const Step& step, const GraphNode& node, const Program& program,
                        const std::vector<NamedSymbol>& inputs, vx_image_info grid) {
    const auto bound = bind(step, inputs, grid);
    grid.type = program.type();
    bound->infer(grid);
    const vx_image_info& info = bound->outputs()[0];
    if (!std::ranges::equal(info.shape, grid.shape) || bound->outputs().size() != 1) {
      fail(Kind::plugin, "the expression of {} must make one image of its inputs' shape",
           step.operation->name);
    }
    return add_program(node, with_cast(program, info.type), info);
  }

  Symbol add_program(GraphNode node, const Program& program, const vx_image_info& info) {
    if (program.is_plain()) {
      const ValueId same = program.operands[0].value;
      if (std::ranges::equal(graph_.values[same].info.shape, info.shape)) {
        return {same, VX_VALUE_IMAGE, info};
      }
    }
    const Symbol result = new_value(node.id, VX_VALUE_IMAGE, info);
    node.program = program;
    node.outputs = {result.value};
    graph_.nodes.push_back(std::move(node));
    return result;
  }

  std::vector<Symbol> add_operation(GraphNode node, const std::shared_ptr<BoundStep>& bound,
                                    const std::vector<NamedSymbol>& inputs) {
    node.step = bound;
    for (const NamedSymbol& input : inputs) {
      node.inputs.push_back(input.symbol.value);
    }
    const auto& ports = bound->operation().outputs;
    std::vector<Symbol> results;
    for (size_t index = 0; index < ports.size(); ++index) {
      const std::string name = ports.size() == 1 ? node.id : node.id + "." + ports[index].name;
      results.push_back(new_value(name, ports[index].kind, bound->outputs()[index]));
      node.outputs.push_back(results.back().value);
    }
    graph_.nodes.push_back(std::move(node));
    return results;
  }

  std::vector<Symbol> expand(const Step& step, const GraphNode& node, const BoundStep& bound,
                             const std::vector<NamedSymbol>& inputs, int level) {
    const Operation& operation = *step.operation;
    if (level >= most_expansion_levels) {
      fail(Kind::plugin, "{} expands without end", operation.name);
    }
    BytesSink written;
    if (operation.abi.expand != nullptr) {
      bound.call([&](const vx_sink* sink) {
        return operation.abi.expand(bound.abi(), written.abi(), sink);
      });
    }
    const std::string text = operation.abi.expand ? written.take() : operation.abi.expansion;
    Names given = names_of(operation.inputs);
    given.resize(inputs.size());
    StepList list = resolve_steps(parse_recurring_yaml(start_of("", text, step.position)), given,
                                  own_parameters(step), registry_, Author::operation);
    for (Step& part : list.steps) {
      part.named = step.named.empty() ? operation.name : step.named;
    }
    const Functions none;
    Scope scope{list.parameters, none, own_symbols(step, inputs), &node, level + 1};
    add_steps(list, scope);
    std::vector<Symbol> results;
    for (const vx_port& port : operation.outputs) {
      const bool named = std::ranges::count(list.steps, port.name, &Step::id) > 0;
      const auto found =
          scope.symbols.find(named || list.steps.empty() ? port.name : list.steps.back().id);
      if (found == scope.symbols.end() || found->second.kind != port.kind) {
        fail(Kind::plugin, "the expansion of {} does not make its {} '{}'", operation.name,
             value_kind_name(port.kind), port.name);
      }
      results.push_back(found->second);
    }
    return results;
  }

  Registry& registry_;
  Services& services_;
  /// Those that no step has taken yet.
  std::span<const Table> decisions_;
  Graph graph_;
  int64_t code_parts_ = 0;
};

}  // namespace

Graph build_graph(const PipelineFile& file, const StepList& steps,
                  const std::vector<vx_image_info>& inputs, Registry& registry, Services& services,
                  const std::vector<Table>& decisions) {
  return Builder(registry, services, decisions).build(file, steps, inputs);
}

}  // namespace voxloom::host
