// What a GPU would gain on a job, by which `auto` chooses.
#pragma once

#include "graph/graph.hpp"

namespace voxloom::host {

/// The seconds that an open GPU would save over so many CPU threads, transfers included. It is
/// negative for a loss, and the savings of several jobs add up.
double saving_of(const Graph& graph, int threads);

}  // namespace voxloom::host
