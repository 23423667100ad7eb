// One item of a batch, from its files to its files.
#pragma once

#include <list>

#include "batch/preview.hpp"
#include "batch/recovery.hpp"
#include "batch/targets.hpp"
#include "io/image_reader.hpp"
#include "io/output_file.hpp"

namespace voxloom::host {

/// Its functions are called in the order in which they stand.
class Job {
 public:
  /// Reads the inputs' headers and builds the graph. `owner` is that of the outputs' drafts.
  Job(const PipelineFile& file, const StepList& steps, const Item& item, Runtime& runtime,
      std::string owner = "");

  [[nodiscard]] const Graph& graph() const { return graph_; }
  /// For each input, the other files that it is read from. Those that parameters name join the
  /// first.
  [[nodiscard]] const std::vector<Paths>& companions() const { return companions_; }
  /// Adds all that the item reads.
  void list_sources(SourceFiles& sources) const;
  /// Computes the tables on which shapes depend. Until then, those shapes are provisional.
  void decide(Attempt& attempt, RunSettings settings);
  /// Lets the job keep what its thumbnails need. Call it before `plan`.
  const Preview& add_preview() { return preview_.emplace(graph_); }
  /// Checks that the outputs can be written, and touches no file.
  void check_outputs(const std::vector<Target>& targets);
  /// Checks the outputs and plans. With no targets, results stay in memory.
  const Plan& plan(const std::vector<Target>& targets, Attempt& attempt);
  /// Writes the item's own files, all or none, and none over `sources`. Gives a table for each
  /// output that gathers.
  std::vector<Table> run(RunSettings settings, const SourceFiles& sources);
  /// For other processes to fill, in place of `plan` and `run`: a folder for each output, or an
  /// empty path for one that gathers.
  Paths start_drafts();
  /// Moves the drafts into place, as `run` does at its end.
  void publish(const SourceFiles& sources);
  /// The files that `run` wrote, with their companions.
  [[nodiscard]] const Paths& written() const { return written_; }

 private:
  [[nodiscard]] PlanRequest plan_request() const;
  [[nodiscard]] GivenStores open_inputs(const Plan& plan, Trace* trace) const;
  GivenStores open_stores(Trace* trace);

  const Item& item_;
  Runtime& runtime_;
  std::string owner_;
  std::vector<ReaderPointer> readers_;
  std::vector<Paths> companions_;
  /// Empty unless a shape is provisional.
  std::function<Graph(const std::vector<Table>&)> rebuild_;
  Graph graph_;
  std::optional<Preview> preview_;
  Plan plan_;
  /// Null for an output that gathers.
  std::vector<std::unique_ptr<OutputFile>> files_;
  std::filesystem::path first_output_;
  Paths written_;
};

}  // namespace voxloom::host
