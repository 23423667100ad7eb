// A pipeline applied to images of known types, shapes and geometry, with composites expanded.
#pragma once

#include "expr/compiler.hpp"
#include "graph/bound_step.hpp"

namespace voxloom::host {

struct GraphValue {
  /// An input's name or a step's id; within an expansion, "outer/inner".
  std::string name;
  uint32_t kind = VX_VALUE_IMAGE;
  vx_image_info info{};
};

struct GraphNode {
  std::string id;
  /// The id of the pipeline's step that it is, or is a part of.
  std::string step_id;
  Position position;
  /// Null, or a selector.
  Node device;
  /// Null for an expression, which has `program` instead.
  std::shared_ptr<const BoundStep> step{};
  Program program{};
  /// An operation's inputs, by port.
  std::vector<ValueId> inputs{};
  std::vector<ValueId> outputs{};
};

struct GraphOutput {
  std::string name;
  Symbol symbol;
};

struct Graph {
  /// The inputs come first, in the pipeline's order.
  std::vector<GraphValue> values;
  size_t input_count = 0;
  /// Each comes after those whose results it reads.
  std::vector<GraphNode> nodes;
  std::vector<GraphOutput> outputs;
  /// The files that parameters name.
  std::vector<std::filesystem::path> files{};
  /// The first table on which a shape depends and that was not given. Shapes after it are
  /// provisional.
  std::optional<ValueId> undecided{};
};

/// `inputs` follows the pipeline's. Without outputs in the file, the last step is the output.
/// `decisions` are the tables that earlier graphs left undecided, in turn.
Graph build_graph(const PipelineFile& file, const StepList& steps,
                  const std::vector<vx_image_info>& inputs, Registry& registry, Services& services,
                  const std::vector<Table>& decisions = {});

}  // namespace voxloom::host
