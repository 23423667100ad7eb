// Shapes that depend on the data.
#pragma once

#include "graph/graph.hpp"

namespace voxloom::host {

/// Builds the graph again until no shape is provisional. `compute` gets a graph whose one output is
/// a table. What leads up to that table is computed once more for the final graph.
inline Graph decided(Graph graph, const std::function<Graph(const std::vector<Table>&)>& build,
                     const std::function<Table(Graph)>& compute) {
  std::vector<Table> decisions;
  while (graph.undecided) {
    const ValueId value = *graph.undecided;
    graph.outputs = {{graph.values[value].name, {value, VX_VALUE_TABLE, graph.values[value].info}}};
    decisions.push_back(compute(std::move(graph)));
    graph = build(decisions);
  }
  return graph;
}

}  // namespace voxloom::host
