// Steps, checked against the operations of a context but not yet against images.
#pragma once

#include "pipeline/argument.hpp"
#include "pipeline/pipeline_file.hpp"
#include "plugin/registry.hpp"

namespace voxloom::host {

struct Reference {
  std::string name;
  Position position;
};

struct Step {
  /// Without an `id`, it is the operation's name and the step's number: "gaussian#2".
  std::string id;
  Position position;
  const Operation* operation = nullptr;
  std::vector<Reference> inputs{};
  /// One for each of the operation's parameters.
  std::vector<Argument> arguments{};
  /// The code of an operation that has such a parameter.
  std::optional<Syntax> code{};
  std::optional<Syntax> formula{};
  /// To which the result is cast, or VX_NO_TYPE.
  vx_type type = VX_NO_TYPE;
  /// Null, or a selector.
  Node device{};
  /// For a part of an expansion, the operation that the user named.
  std::string named{};

  /// The names of its results: the id for the first, and "id.output" for each if there are several.
  [[nodiscard]] Names result_names() const;
};

struct StepList {
  std::vector<Step> steps;
  /// What "$name" stands for.
  Node parameters;
};

enum class Author { user, operation };

/// Only an operation's expansion may name internal operations.
StepList resolve_steps(const Node& steps, const Names& inputs, const Node& parameters,
                       Registry& registry, Author author);

/// Also checks the names of the inputs and outputs.
StepList resolve_pipeline(const PipelineFile& file, Registry& registry);

}  // namespace voxloom::host
