#include "pipeline/steps.hpp"

#include <algorithm>
#include <set>

#include "expr/code_budget.hpp"

namespace voxloom::host {
namespace {

/// In their order, for suggestions, and quick to look up.
class KnownNames {
 public:
  void add(const Names& names) {
    list_.insert(list_.end(), names.begin(), names.end());
    set_.insert(names.begin(), names.end());
  }
  [[nodiscard]] bool contains(const std::string& name) const { return set_.contains(name); }
  [[nodiscard]] const Names& list() const { return list_; }

 private:
  Names list_;
  std::set<std::string> set_;
};

void check_new_name(const std::string& name, const Position& position, const KnownNames& taken) {
  if (name.empty() || name.starts_with('$') || name.find_first_of(".#=") != std::string::npos) {
    fail_at(position, "'{}' cannot be a name; use letters, digits and underscores", name);
  }
  constexpr size_t longest_name = 256;
  if (name.size() > longest_name) {
    fail_at(position, "a name has at most {} bytes", longest_name);
  }
  if (taken.contains(name)) {
    fail_at(position, "the name '{}' is already taken by an input or an earlier step", name);
  }
}

class Resolver {
 public:
  Resolver(const Node& steps, const Names& inputs, const Node& parameters, Registry& registry,
           Author author)
      : nodes_(steps),
        filled_(substituted(steps, parameters)),
        registry_(registry),
        author_(author),
        previous_(inputs.empty() ? "" : inputs.front()) {
    names_.add(inputs);
  }

  std::vector<Step> resolve() {
    std::vector<Step> steps;
    for (const Node& node : nodes_.items) {
      const Step& step = steps.emplace_back(resolve_step(node, steps.size() + 1));
      names_.add(step.result_names());
      previous_ = step.id;
    }
    return steps;
  }

 private:
  Step resolve_step(const Node& written, size_t number) {
    if (!written.is(Node::Form::map)) {
      fail_at(written.position, "a step is a mapping like {{op: gaussian, sigma: 2}}, not {}",
              written.description());
    }
    const Node& node = filled_.items[number - 1];
    Step step{"", node.position, &operation_of(node)};
    step.position = written.find("op")->position;
    check_keys(node, *step.operation);
    step.id = fmt::format("{}#{}", step.operation->name, number);
    if (const Node* id = node.find("id")) {
      step.id = id->scalar("'id'", "a name");
      check_new_name(step.id, id->position, names_);
    }
    read_arguments(node, step);
    read_inputs(node.find("in"), step);
    if (const Node* type = node.find("type"); type && step.operation->parameter_index("type") < 0) {
      step.type = parse_type(*type);
      if (step.operation->outputs[0].kind != VX_VALUE_IMAGE) {
        fail_at(type->position, "'type' casts an image, but {} makes a {}", step.operation->name,
                value_kind_name(step.operation->outputs[0].kind));
      }
    }
    if (const Node* device = node.find("device")) {
      step.device = scalar_node(device->scalar("'device'", "a selector"), device->position);
    }
    return step;
  }

  const Operation& operation_of(const Node& step) {
    const Node* name = step.find("op");
    if (name == nullptr) {
      for (const Node& key : step.keys) {
        if (key.text.starts_with("op:")) {
          fail_at(key.position, "put a space after the colon, as in {{op: gaussian}}");
        }
      }
      fail_at(step.position, "this step has no 'op', which names its operation");
    }
    const Operation* operation = registry_.operation(name->scalar("'op'", "an operation's name"));
    if (operation == nullptr ||
        (author_ == Author::user && operation->has(VX_OPERATION_INTERNAL))) {
      const std::string hint = suggestion(name->text, registry_.operation_names());
      fail_at(name->position, "unknown operation '{}'{}", name->text,
              hint.empty() ? "; `voxloom ops` lists them" : hint);
    }
    return *operation;
  }

  static void check_keys(const Node& step, const Operation& operation) {
    Names known = names_of(operation.parameters);
    for (const char* common : {"op", "id", "in", "type", "device"}) {
      if (std::ranges::count(known, common) == 0) {
        known.emplace_back(common);
      }
    }
    for (const Node& key : step.keys) {
      if (const size_t colon = key.text.find(':'); colon != std::string::npos) {
        fail_at(key.position, "put a space after the colon: '{}: {}'", key.text.substr(0, colon),
                key.text.substr(colon + 1));
      }
      if (std::ranges::count(known, key.text) == 0) {
        fail_at(key.position, "{} has no parameter '{}'{}", operation.name, key.text,
                suggestion(key.text, known));
      }
    }
  }

  void read_arguments(const Node& node, Step& step) {
    for (const vx_parameter& parameter : step.operation->parameters) {
      const Node* given = node.find(parameter.name);
      // An expansion passes on its own optional parameters, given or not.
      if (given != nullptr && (author_ == Author::user || !given->is(Node::Form::null))) {
        step.arguments.push_back(parse_argument(parameter, *given));
      } else if (parameter.default_value != nullptr) {
        const Node value =
            parse_recurring_yaml(start_of("", parameter.default_value, step.position));
        step.arguments.push_back(parse_argument(parameter, value));
      } else if ((parameter.flags & VX_PARAMETER_OPTIONAL) != 0) {
        step.arguments.emplace_back();
      } else {
        fail_at(step.position, "{} needs '{}'. {}", step.operation->name, parameter.name,
                text_or_empty(parameter.help));
      }
      if (parameter.kind == VX_PARAMETER_CODE) {
        step.code = code_in(step.arguments.back().node);
      } else if (parameter.kind == VX_PARAMETER_FORMULA &&
                 !step.arguments.back().node.is(Node::Form::null)) {
        step.formula = code_in(step.arguments.back().node);
      }
    }
  }

  Syntax code_in(const Node& node) {
    code_budget_.spend_on(node);
    return parse_code(node);
  }

  void read_inputs(const Node* in, Step& step) const {
    const auto& ports = step.operation->inputs;
    const size_t required = std::ranges::count_if(
        ports, [](const vx_port& port) { return (port.flags & VX_PORT_OPTIONAL) == 0; });
    if (in != nullptr) {
      for (const Node& name : in->is(Node::Form::list) ? in->items : std::vector{*in}) {
        check_known(name.scalar("'in'", "a name or a list of names"), name.position);
        step.inputs.push_back({name.text, name.position});
      }
    } else if (!ports.empty() && !previous_.empty()) {
      step.inputs.push_back({previous_, step.position});
    }
    const size_t given = step.inputs.size();
    // Code names its own inputs, so `in` may list any number of them.
    if (given < required || (given > ports.size() && !step.code)) {
      Names list;
      for (const vx_port& port : ports) {
        const bool optional = (port.flags & VX_PORT_OPTIONAL) != 0;
        list.push_back(fmt::format("{}{}", optional ? "perhaps " : "", port.name));
      }
      fail_at(in != nullptr ? in->position : step.position, "{} takes {}, but has {} input{}",
              step.operation->name, ports.empty() ? "no input" : "[" + joined(list) + "]", given,
              given == 1 ? "" : "s");
    }
  }

  void check_known(const std::string& name, const Position& position) const {
    if (names_.contains(name)) {
      return;
    }
    for (const Node& step : nodes_.items) {
      if (const Node* id = step.find("id"); id != nullptr && id->text == name) {
        fail_at(position, "'{}' is not made yet; a step can use only those before it", name);
      }
    }
    fail_at(position, "no input or step is named '{}'{}", name, suggestion(name, names_.list()));
  }

  const Node& nodes_;
  /// All at once, so that the limit on what parameters expand to holds for the whole list.
  Node filled_;
  Registry& registry_;
  Author author_;
  KnownNames names_;
  std::string previous_;
  CodeBudget code_budget_;
};

}  // namespace

Names Step::result_names() const {
  Names names = {id};
  for (const vx_port& output : operation->outputs) {
    if (operation->outputs.size() > 1) {
      names.push_back(fmt::format("{}.{}", id, output.name));
    }
  }
  return names;
}

StepList resolve_steps(const Node& steps, const Names& inputs, const Node& parameters,
                       Registry& registry, Author author) {
  constexpr size_t most_steps = 10'000;
  if (steps.items.size() > most_steps) {
    fail_at(steps.position, "a pipeline has at most {} steps", most_steps);
  }
  return {Resolver(steps, inputs, parameters, registry, author).resolve(), parameters};
}

StepList resolve_pipeline(const PipelineFile& file, Registry& registry) {
  KnownNames names;
  for (const FileBinding& input : file.inputs) {
    check_new_name(input.name, input.position, names);
    names.add({input.name});
  }
  StepList list = resolve_steps(file.steps, names.list(), file.parameters, registry, Author::user);
  for (const Step& step : list.steps) {
    if (step.id.find('#') == std::string::npos) {
      names.add(step.result_names());
    }
  }
  for (const FileBinding& output : file.outputs) {
    if (!names.contains(output.name)) {
      fail_at(output.position, "the output '{}' is not the id of a step{}", output.name,
              suggestion(output.name, names.list()));
    }
  }
  if (names.list().empty() && list.steps.empty()) {
    fail_at(file.steps.position, "the pipeline has neither inputs nor steps");
  }
  return list;
}

}  // namespace voxloom::host
