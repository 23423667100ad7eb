// Defaults and expansions come again with every plan, and parsing is the slowest part of planning.
#include <unordered_map>

#include "yaml/node.hpp"

namespace voxloom::host {
namespace {

constexpr size_t longest_text = 8192;
constexpr size_t most_texts = 128;

void set_source(Node& node, const std::shared_ptr<const Source>& source) {
  node.position.source = source;
  for (auto* children : {&node.keys, &node.items}) {
    for (Node& child : *children) {
      set_source(child, source);
    }
  }
}

}  // namespace

Node parse_recurring_yaml(const Position& start) {
  const std::string& text = start.source->text;
  // Aliases can make a large document of a short text.
  if (text.size() > longest_text || text.find('&') != std::string::npos) {
    return parse_yaml(start);
  }
  thread_local std::unordered_map<std::string, Node> known;
  auto found = known.find(text);
  if (found == known.end()) {
    if (known.size() == most_texts) {
      known.clear();
    }
    found = known.emplace(text, parse_yaml(start)).first;
    set_source(found->second, nullptr);
  }
  Node node = found->second;
  set_source(node, start.source);
  return node;
}

}  // namespace voxloom::host
