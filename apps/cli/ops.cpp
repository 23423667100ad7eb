#include "printing.hpp"

namespace cli {
namespace {

using voxloom::OperationInfo;
using voxloom::ParameterInfo;
using voxloom::PortInfo;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

/// A number, a truth or a list as such, and anything else as its text.
Json default_json(const ParameterInfo& parameter) {
  if (!parameter.default_value || parameter.type == "choice" || parameter.type == "text") {
    return or_null(parameter.default_value);
  }
  const Json parsed = Json::parse(*parameter.default_value, nullptr, false);
  return parsed.is_discarded() ? Json(*parameter.default_value) : parsed;
}

Json ports_json(const std::vector<PortInfo>& ports) {
  Json list = Json::array();
  for (const PortInfo& port : ports) {
    list.push_back({{"name", port.name},
                    {"kind", port.kind},
                    {"optional", port.optional},
                    {"help", port.help}});
  }
  return list;
}

Json operation_json(const OperationInfo& operation) {
  Json parameters = Json::array();
  for (const ParameterInfo& parameter : operation.parameters) {
    parameters.push_back({{"name", parameter.name},
                          {"type", parameter.type},
                          {"default", default_json(parameter)},
                          {"required", parameter.required},
                          {"choices", parameter.choices},
                          {"minimum", or_null(parameter.minimum)},
                          {"maximum", or_null(parameter.maximum)},
                          {"unit", parameter.unit},
                          {"help", parameter.help}});
  }
  return {{"name", operation.name},
          {"plugin", operation.plugin},
          {"summary", operation.summary},
          {"help", operation.help},
          {"inputs", ports_json(operation.inputs)},
          {"outputs", ports_json(operation.outputs)},
          {"params", parameters}};
}

void print_ports(const char* heading, const std::vector<PortInfo>& ports) {
  std::vector<Words> rows;
  rows.reserve(ports.size());
  for (const PortInfo& port : ports) {
    rows.push_back({port.name, (port.optional ? "optional " : "") + port.kind, port.help});
  }
  if (!rows.empty()) {
    fmt::print("\n{}:\n", heading);
    print_rows(rows, "  ");
  }
}

void print_parameter(const ParameterInfo& parameter) {
  Words facts = {parameter.choices.empty() ? parameter.type : joined(parameter.choices, " | ")};
  if (!parameter.unit.empty()) {
    facts.push_back("in " + parameter.unit);
  }
  if (parameter.minimum) {
    facts.push_back(fmt::format("at least {}", *parameter.minimum));
  }
  if (parameter.maximum) {
    facts.push_back(fmt::format("at most {}", *parameter.maximum));
  }
  facts.push_back(parameter.default_value ? "default " + *parameter.default_value
                                          : (parameter.required ? "required" : "optional"));
  fmt::print("  {}: {}\n      {}\n", parameter.name, fmt::join(facts, "; "), parameter.help);
}

void print_operation(const OperationInfo& operation) {
  fmt::print("{} (from the plugin {})\n\n{}\n", operation.name, operation.plugin,
             operation.summary);
  fmt::print("{}{}", operation.help, operation.help.empty() ? "" : "\n");
  print_ports("Inputs", operation.inputs);
  print_ports("Outputs", operation.outputs);
  fmt::print("{}", operation.parameters.empty() ? "" : "\nParameters:\n");
  std::ranges::for_each(operation.parameters, print_parameter);
}

}  // namespace

ExitStatus ops(const CommandLine& line, const voxloom::Context& context) {
  const auto operations = line.arguments.empty()
                              ? context.operations()
                              : std::vector{context.operation(line.arguments[0])};
  if (line.json) {
    Json list = Json::array();
    std::ranges::transform(operations, std::back_inserter(list), operation_json);
    print_json(list);
  } else if (!line.arguments.empty()) {
    print_operation(operations.front());
  } else {
    std::vector<Words> rows;
    rows.reserve(operations.size());
    for (const OperationInfo& operation : operations) {
      rows.push_back({operation.name, operation.summary});
    }
    print_rows(rows);
  }
  return all_done;
}

}  // namespace cli
