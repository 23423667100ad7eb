// The files that a batch writes.
#pragma once

#include "batch/items.hpp"
#include "pipeline/steps.hpp"

namespace voxloom::host {

struct Target {
  Pattern pattern;
  /// One table takes the rows of all items.
  bool gathers = false;
};

/// One for each output. Throws if a file would be written twice, or is one that the batch reads.
std::vector<Target> find_targets(const PipelineFile& file, const StepList& steps,
                                 const Items& items,
                                 const std::vector<std::filesystem::path>& others);

}  // namespace voxloom::host
