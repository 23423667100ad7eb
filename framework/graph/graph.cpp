#include "graph/graph.hpp"

#include "graph/expansion.hpp"
#include "image/info.hpp"

namespace voxloom::host {
namespace {

constexpr int most_expansion_levels = 32;
constexpr size_t most_nodes = 100'000;
constexpr int64_t most_code_parts = 2'000'000;

class Builder {
 public:
  Builder(Registry& registry, Services& services, std::span<const Table> decisions)
      : registry_(registry), services_(services), decisions_(decisions) {}

  Graph build(const PipelineFile& file, const StepList& list,
              const std::vector<vx_image_info>& inputs) {
    Scope scope(list.parameters, file.functions);
    for (const vx_image_info& info : inputs) {
      const std::string& name = file.inputs[graph_.input_count++].name;
      scope.define(name, new_value(name, VX_VALUE_IMAGE, info));
    }
    add_steps(list, scope);
    Names outputs = names_of(file.outputs);
    if (outputs.empty()) {
      outputs = {list.steps.empty() ? file.inputs.front().name : list.steps.back().id};
    }
    for (const std::string& name : outputs) {
      graph_.outputs.push_back({name, scope.symbols().at(name)});
    }
    return std::move(graph_);
  }

 private:
  Symbol new_value(const std::string& name, uint32_t kind, const vx_image_info& info) {
    graph_.values.push_back({name, kind, info});
    return {static_cast<ValueId>(graph_.values.size() - 1), kind, info};
  }

  /// For an expansion, `outer` is the node that it stands for.
  void add_steps(const StepList& list, Scope& scope, const GraphNode* outer = nullptr) {
    for (const Step& step : list.steps) {
      GraphNode node{step.id, step.id, step.position, step.device};
      if (outer != nullptr) {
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
        scope.define(names[index], results[index == 0 ? 0 : index - 1]);
      }
    }
  }

  std::vector<Symbol> add_step(const Step& step, const GraphNode& node, const Scope& scope) {
    std::vector<NamedSymbol> inputs;
    inputs.reserve(step.inputs.size());
    for (const Reference& input : step.inputs) {
      inputs.push_back({input.name, input.position, scope.symbols().at(input.name)});
    }
    const vx_operation& abi = step.operation->abi;
    if (step.code) {
      return {add_user_code(step, node, scope, inputs)};
    }
    const vx_image_info grid = checked_grid(*step.operation, inputs);
    if (abi.expression != nullptr) {
      const Syntax code =
          parse_code(scalar_node(abi.expression, start_of("", abi.expression, step.position)));
      const Program program = Scope(step, inputs).compile(code, step).program;
      return {add_expression(step, node, program, inputs, grid)};
    }
    const auto bound = bind(step, inputs, grid);
    if (step.formula) {
      bound->formula = scope.formula(*step.formula, step);
    }
    bound->infer(grid);
    return abi.run != nullptr ? add_operation(node, bound, inputs)
                              : expand(step, node, *bound, inputs);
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

  Symbol add_user_code(const Step& step, const GraphNode& node, const Scope& scope,
                       const std::vector<NamedSymbol>& given) {
    const CompiledCode code = scope.compile(*step.code, step);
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
      inputs.push_back({mention.name, mention.position, scope.symbols().at(mention.name)});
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
                             const std::vector<NamedSymbol>& inputs) {
    if (++expansion_level_ > most_expansion_levels) {
      fail(Kind::plugin, "{} expands without end", step.operation->name);
    }
    Scope scope(step, inputs);
    const StepList parts = expansion_of(step, bound, scope, registry_);
    add_steps(parts, scope, &node);
    --expansion_level_;
    return results_of_expansion(*step.operation, parts, scope);
  }

  Registry& registry_;
  Services& services_;
  /// Those that no step has taken yet.
  std::span<const Table> decisions_;
  Graph graph_;
  int64_t code_parts_ = 0;
  int expansion_level_ = 0;
};

}  // namespace

Graph build_graph(const PipelineFile& file, const StepList& steps,
                  const std::vector<vx_image_info>& inputs, Registry& registry, Services& services,
                  const std::vector<Table>& decisions) {
  return Builder(registry, services, decisions).build(file, steps, inputs);
}

}  // namespace voxloom::host
