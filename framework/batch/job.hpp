// One item of a batch, from its files to its files.
#pragma once

#include <list>

#include "batch/runtime.hpp"
#include "batch/targets.hpp"
#include "io/image_reader.hpp"
#include "io/output_file.hpp"

namespace voxloom::host {

/// Its functions are called in the order in which they stand.
class Job {
 public:
  /// Reads the inputs' headers and builds the graph.
  Job(const PipelineFile& file, const StepList& steps, const Item& item, Runtime& runtime);

  [[nodiscard]] const Graph& graph() const { return graph_; }
  /// Checks the outputs and plans. With no targets, results stay in memory.
  const Plan& plan(const std::vector<Target>& targets, Devices devices);
  /// Writes the item's own files, all or none. Gives a table for each output that gathers.
  std::vector<Table> run(RunSettings settings);

 private:
  GivenStores open_stores(Trace* trace);

  const Item& item_;
  Runtime& runtime_;
  std::vector<std::shared_ptr<ImageReader>> readers_;
  Graph graph_;
  Plan plan_;
  /// Null for an output that gathers.
  std::vector<std::unique_ptr<OutputFile>> files_;
  std::filesystem::path first_output_;
};

}  // namespace voxloom::host
