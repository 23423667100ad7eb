// Chooses what an item's thumbnails show.
#pragma once

#include <voxloom/report.hpp>

#include "batch/runtime.hpp"
#include "batch/thumbnail.hpp"
#include "execute/execute.hpp"
#include "io/source_files.hpp"

namespace voxloom::host {

/// Shows the first input, and the last labels or else the last image output: as outlines over the
/// input if they are labels or a mask on its grid, and otherwise beside it.
class Preview {
 public:
  /// Adds an output to the graph if the labels are none.
  explicit Preview(Graph& graph);

  /// Takes the result from a run, if no file will hold it.
  void keep(const std::vector<Outcome>& outcomes, Lane& host);
  /// `outputs` has the item's path for each of the pipeline's outputs.
  [[nodiscard]] std::vector<Thumbnail> thumbnails(const Paths& inputs, const Paths& outputs,
                                                  Runtime& runtime) const;

 private:
  std::vector<GraphValue> inputs_;
  size_t written_count_;
  /// Among the graph's outputs.
  std::optional<size_t> index_;
  GraphOutput result_;
  std::optional<Miniature> kept_;
};

}  // namespace voxloom::host
