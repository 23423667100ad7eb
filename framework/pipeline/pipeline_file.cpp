#include "pipeline/pipeline_file.hpp"

#include <algorithm>

#include "diagnostics/wording.hpp"
#include "files/text_file.hpp"
#include "plugin/descriptors.hpp"
#include "yaml/weight.hpp"

namespace voxloom::host {
namespace {

constexpr size_t most_path_bytes = 4096;
constexpr size_t longest_chain = 32;

Node section(const Node& root, std::string_view name, Node::Form form, std::string_view example) {
  const Node* node = root.find(name);
  if (node == nullptr || node->is(Node::Form::null)) {
    return {form, node != nullptr ? node->position : root.position};
  }
  if (!node->is(form)) {
    fail_at(node->position, "'{}' needs {}, not {}", name, example, node->description());
  }
  return *node;
}

FileBindings bindings(const Node& root, std::string_view name,
                      const std::filesystem::path& folder) {
  const Node map = section(root, name, Node::Form::map, "a mapping from names to paths");
  FileBindings result;
  for (size_t index = 0; index < map.keys.size(); ++index) {
    const Node& path = map.items[index];
    if (path.is(Node::Form::map) || path.is(Node::Form::list)) {
      fail_at(path.position, "'{}' needs one path, not {}; quote a path that starts with {{",
              map.keys[index].text, path.description());
    }
    result.push_back({map.keys[index].text, map.keys[index].position, path, folder});
  }
  return result;
}

void check_version(const Node& root) {
  const Node* version = root.find("version");
  if (version != nullptr && version->text != "1" && version->text != "1.0") {
    fail_at(version->position, "this Voxloom reads pipelines of version 1, not {}",
            version->description());
  }
}

void shift(Node& node, const Position& start) {
  node.position = {start.source, start.offset + node.position.offset};
  for (auto* children : {&node.keys, &node.items}) {
    for (Node& child : *children) {
      shift(child, start);
    }
  }
}

class Substitution {
 public:
  explicit Substitution(const Node& parameters) : parameters_(parameters) {}

  Node of(const Node& node) {
    weight_ += own_weight(node);
    for (const Node& key : node.keys) {
      weight_ += own_weight(key);
    }
    if (weight_ > most_weight) {
      fail_at(node.position, "the parameters expand to more than {} values", most_weight);
    }
    if (node.text.starts_with('$') && is_identifier(std::string_view(node.text).substr(1))) {
      return named(node.text.substr(1), node.position);
    }
    Node result{node.form, node.position, node.text, {}, node.keys};
    for (const Node& item : node.items) {
      result.items.push_back(of(item));
    }
    return result;
  }

  Node named(const std::string& name, const Position& position) {
    const Node* value = parameters_.find(name);
    if (value == nullptr) {
      fail_at(position, "'params' has no '{}'{}", name, suggestion(name, parameters_.key_names()));
    }
    if (std::ranges::count(open_, name) > 0) {
      fail_at(position, "the parameter '{}' is defined by itself", name);
    }
    if (open_.size() >= longest_chain) {
      fail_at(position, "parameters stand for one another more than {} deep", longest_chain);
    }
    open_.push_back(name);
    Node result = of(*value);
    open_.pop_back();
    return result;
  }

 private:
  const Node& parameters_;
  Names open_;
  size_t weight_ = 0;
};

void check_length(const Node& path) {
  if (path.text.size() > most_path_bytes) {
    fail_at(path.position, "a path has at most {} bytes", most_path_bytes);
  }
}

}  // namespace

PipelineFile load_pipeline(const std::filesystem::path& file) {
  return parse_pipeline(start_of(file.string(), read_text_file(file, most_yaml_bytes)), file);
}

PipelineFile parse_pipeline(const Position& start, const std::filesystem::path& file) {
  const Node root = parse_yaml(start);
  if (!root.is(Node::Form::map)) {
    fail_at(root.position, "a pipeline is a mapping with inputs, steps and outputs, not {}",
            root.description());
  }
  check_version(root);
  const Names known = {"version", "params", "functions", "manifest", "inputs", "steps", "outputs"};
  for (const Node& key : root.keys) {
    if (std::ranges::count(known, key.text) == 0 && key.text != "$schema") {
      fail_at(key.position, "unknown key '{}'{}", key.text, suggestion(key.text, known));
    }
  }
  const auto map = Node::Form::map;
  const Node functions = section(root, "functions", map, "a mapping like {sq(v): v * v}");
  std::optional<FileBinding> manifest;
  if (const Node* path = root.find("manifest"); path != nullptr && !path->is(Node::Form::null)) {
    manifest = {"manifest", path->position,
                scalar_node(path->scalar("'manifest'", "a path"), path->position),
                file.parent_path()};
  }
  return {file,
          section(root, "params", map, "a mapping from names to values"),
          parse_functions(functions),
          bindings(root, "inputs", file.parent_path()),
          section(root, "steps", Node::Form::list, "a list of steps, each starting with '- '"),
          bindings(root, "outputs", file.parent_path()),
          functions,
          manifest};
}

Node parse_setting(const std::string& name, const std::string& text) {
  Position start = start_of("", name + "=" + text);
  start.offset = name.size() + 1;
  // Only lists and mappings need YAML. Everything else, such as code, is meant as it stands.
  if (!text.starts_with('[') && !text.starts_with('{')) {
    return scalar_node(text, start);
  }
  Node node = parse_yaml(start_of("", text));
  shift(node, start);
  return node;
}

PipelineFile with_full_paths(PipelineFile file) {
  for (FileBindings* bindings : {&file.inputs, &file.outputs}) {
    for (FileBinding& binding : *bindings) {
      check_length(binding.path);
      std::string& path = binding.path.text;
      for (size_t at = path.find('$'); at != std::string::npos; at = path.find('$', at)) {
        size_t length = 0;
        while (at + 1 + length < path.size() && is_identifier(path.substr(at + 1, length + 1))) {
          ++length;
        }
        const std::string name = path.substr(at + 1, length);
        if (file.parameters.find(name) == nullptr) {
          ++at;
          continue;
        }
        const Node value = parameter_value(name, binding.path.position, file.parameters);
        path.replace(at, length + 1, value.scalar("a parameter in a path", "text"));
        at += value.text.size();
        check_length(binding.path);
      }
    }
  }
  return file;
}

Node substituted(const Node& node, const Node& parameters) {
  return Substitution(parameters).of(node);
}

Node parameter_value(const std::string& name, const Position& position, const Node& parameters) {
  return Substitution(parameters).named(name, position);
}

}  // namespace voxloom::host
