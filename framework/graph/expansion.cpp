#include "graph/expansion.hpp"

namespace voxloom::host {
namespace {

std::string expansion_text(const BoundStep& bound) {
  const vx_operation& abi = bound.operation().abi;
  if (abi.expand == nullptr) {
    return abi.expansion;
  }
  BytesSink written;
  bound.call([&](const vx_sink* sink) { return abi.expand(bound.abi(), written.abi(), sink); });
  return written.take();
}

}  // namespace

StepList expansion_of(const Step& step, const BoundStep& bound, const Scope& scope,
                      Registry& registry) {
  const Node steps = parse_recurring_yaml(start_of("", expansion_text(bound), step.position));
  Names given = names_of(step.operation->inputs);
  given.resize(bound.inputs().size());
  StepList parts = resolve_steps(steps, given, scope.parameters(), registry, Author::operation);
  for (Step& part : parts.steps) {
    part.named = step.named.empty() ? step.operation->name : step.named;
  }
  return parts;
}

std::vector<Symbol> results_of_expansion(const Operation& operation, const StepList& parts,
                                         const Scope& scope) {
  std::vector<Symbol> results;
  for (const vx_port& port : operation.outputs) {
    const bool named = std::ranges::count(parts.steps, port.name, &Step::id) > 0;
    const auto found =
        scope.symbols().find(named || parts.steps.empty() ? port.name : parts.steps.back().id);
    if (found == scope.symbols().end() || found->second.kind != port.kind) {
      fail(Kind::plugin, "the expansion of {} does not make its {} '{}'", operation.name,
           value_kind_name(port.kind), port.name);
    }
    results.push_back(found->second);
  }
  return results;
}

}  // namespace voxloom::host
