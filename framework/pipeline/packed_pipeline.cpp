#include "pipeline/packed_pipeline.hpp"

#include <algorithm>

namespace voxloom::host {
namespace {

namespace fs = std::filesystem;

/// Each source is written where it is first used. Sources count from 1, and 0 stands for none.
class NodePacker {
 public:
  explicit NodePacker(Packer& packer) : packer_(packer) {
    packer.text(fs::current_path().native());
  }

  void put(const Position& position) {
    const Source* source = position.source.get();
    const auto [entry, is_new] = numbers_.try_emplace(source, numbers_.size());
    packer_.number(static_cast<int64_t>(position.offset)).number(entry->second);
    if (is_new) {
      packer_.text(source->name).text(source->text).text(source->folder.native());
      put(source->origin);
    }
  }

  void put(const Node& node) {
    packer_.plain(node.form).text(node.text);
    put(node.position);
    put(node.items);
    put(node.keys);
  }

  void put(const FileBinding& binding) {
    packer_.text(binding.name).text(binding.folder.native());
    put(binding.position);
    put(binding.path);
  }

  template <class T>
  void put(const std::vector<T>& list) {
    packer_.number(std::ssize(list));
    for (const T& each : list) {
      put(each);
    }
  }

 private:
  Packer& packer_;
  std::map<const Source*, int64_t> numbers_ = {{nullptr, 0}};
};

class NodeUnpacker {
 public:
  explicit NodeUnpacker(Unpacker& unpacker)
      : unpacker_(unpacker), base_(base_for(unpacker.text())) {}

  [[nodiscard]] const fs::path& base() const { return base_; }

  void get(Position& position) {
    position.offset = unpacker_.number();
    const auto number = static_cast<size_t>(unpacker_.number());
    if (number < sources_.size()) {
      position.source = sources_[number];
      return;
    }
    const auto source = std::make_shared<Source>();
    position.source = sources_.emplace_back(source);
    source->name = unpacker_.text();
    source->text = unpacker_.text();
    source->folder = base_ / unpacker_.text();
    get(source->origin);
  }

  void get(Node& node) {
    node.form = unpacker_.plain<Node::Form>();
    node.text = unpacker_.text();
    get(node.position);
    get(node.items);
    get(node.keys);
  }

  void get(FileBinding& binding) {
    binding.name = unpacker_.text();
    binding.folder = base_ / unpacker_.text();
    get(binding.position);
    get(binding.path);
  }

  template <class T>
  void get(std::vector<T>& list) {
    list.resize(unpacker_.count());
    for (T& each : list) {
      get(each);
    }
  }

 private:
  Unpacker& unpacker_;
  fs::path base_;
  std::vector<std::shared_ptr<const Source>> sources_ = {nullptr};
};

}  // namespace

fs::path base_for(const fs::path& there) {
  std::error_code ignored;
  return fs::current_path(ignored) == there ? fs::path() : there;
}

void pack(Packer& packer, const PipelineFile& file) {
  NodePacker nodes(packer);
  packer.text(file.file.native()).texts(file.overridden);
  nodes.put(file.parameters);
  nodes.put(file.function_section);
  nodes.put(file.steps);
  nodes.put(file.inputs);
  nodes.put(file.outputs);
  nodes.put(file.manifest ? FileBindings{*file.manifest} : FileBindings());
}

PipelineFile unpack_pipeline_file(Unpacker& unpacker) {
  NodeUnpacker nodes(unpacker);
  PipelineFile file;
  if (const std::string path = unpacker.text(); !path.empty()) {
    file.file = nodes.base() / path;
  }
  file.overridden = unpacker.texts();
  nodes.get(file.parameters);
  nodes.get(file.function_section);
  nodes.get(file.steps);
  nodes.get(file.inputs);
  nodes.get(file.outputs);
  FileBindings manifests;
  nodes.get(manifests);
  if (!manifests.empty()) {
    file.manifest = manifests.front();
  }
  file.functions = parse_functions(file.function_section);
  return file;
}

void pack(Packer& packer, const std::vector<Node>& nodes) { NodePacker(packer).put(nodes); }

std::vector<Node> unpack_nodes(Unpacker& unpacker) {
  std::vector<Node> nodes;
  NodeUnpacker(unpacker).get(nodes);
  return nodes;
}

}  // namespace voxloom::host
