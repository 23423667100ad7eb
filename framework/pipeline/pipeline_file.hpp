// A pipeline's sections. Its steps are checked later, against a context's operations.
#pragma once

#include <filesystem>

#include "expr/syntax.hpp"
#include "yaml/node.hpp"

namespace voxloom::host {

/// An input or output.
struct FileBinding {
  std::string name;
  Position position;
  /// Null, or a path that may hold wildcards.
  Node path;
  /// What a relative path starts from. It holds no wildcards.
  std::filesystem::path folder;
};

using FileBindings = std::vector<FileBinding>;

struct PipelineFile {
  /// Empty for text that came from no file.
  std::filesystem::path file;
  Node parameters;
  Functions functions;
  FileBindings inputs;
  Node steps;
  FileBindings outputs;
  /// The functions as they are written.
  Node function_section;
  std::optional<FileBinding> manifest;
  /// The parameters that the caller has set, which win over a manifest's.
  std::vector<std::string> overridden{};
};

PipelineFile load_pipeline(const std::filesystem::path& file);
PipelineFile parse_pipeline(const Position& start, const std::filesystem::path& file = {});

/// Reads a value from the command line or a program. Its errors show it as "name=text".
Node parse_setting(const std::string& name, const std::string& text);

/// Replaces each "$name" of a parameter in the paths of inputs and outputs.
PipelineFile with_full_paths(PipelineFile file);

/// Replaces each value that is "$name" with that parameter's value.
Node substituted(const Node& node, const Node& parameters);
/// The parameter that "$name" at `position` stands for, with its own "$name"s replaced.
Node parameter_value(const std::string& name, const Position& position, const Node& parameters);

}  // namespace voxloom::host
