// Regions between the public API and the planner.
#pragma once

#include <voxloom/run_options.hpp>

#include "plan/plan.hpp"

namespace voxloom::host {

/// Throws, naming `subject`, unless it lies within the image.
vx_region abi_region(const Region& region, const vx_image_info& info, const std::string& subject);
Region public_region(const vx_region& region, const vx_image_info& info);

/// One for each output of the graph.
std::vector<Endpoint> wanted_outputs(const Graph& graph, const Regions& regions);

}  // namespace voxloom::host
