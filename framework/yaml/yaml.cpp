// Builds Nodes from yaml-cpp's events.
#include <map>
#include <sstream>

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/node/impl.h>
#include <yaml-cpp/parser.h>

#include "diagnostics/wording.hpp"
#include "yaml/weight.hpp"

namespace voxloom::host {
namespace {

constexpr size_t most_levels = 64;
constexpr size_t most_keys = 10'000;

size_t depth_of(const Node& node) {
  size_t depth = 0;
  for (const Node& child : node.items) {
    depth = std::max(depth, 1 + depth_of(child));
  }
  return depth;
}

/// Turns the keys and values that a map has collected, in turn, into its entries.
void pair_up(Node& map) {
  std::vector<Node> parts = std::exchange(map.items, {});
  std::vector<Node> merged;
  std::map<std::string, bool> seen;
  for (size_t index = 0; index + 1 < parts.size(); index += 2) {
    Node& key = parts[index];
    Node& value = parts[index + 1];
    if (key.scalar("a key", "a name") == "<<") {
      merged = value.is(Node::Form::list) ? value.items : std::vector{value};
    } else if (std::exchange(seen[key.text], true)) {
      fail_at(key.position, "'{}' is given twice", key.text);
    } else {
      if (value.is(Node::Form::null)) {
        value.position = key.position;  // The parser's mark is that of whatever follows.
      }
      map.keys.push_back(std::move(key));
      map.items.push_back(std::move(value));
    }
  }
  for (const Node& other : merged) {
    if (!other.is(Node::Form::map)) {
      fail_at(other.position, "'<<' needs a mapping, not {}", other.description());
    }
    for (size_t index = 0; index < other.keys.size(); ++index) {
      if (!std::exchange(seen[other.keys[index].text], true)) {
        map.keys.push_back(other.keys[index]);
        map.items.push_back(other.items[index]);
      }
    }
  }
  if (map.keys.size() > most_keys) {
    fail_at(map.position, "a mapping has at most {} keys", most_keys);
  }
}

/// The parser lets a quoted value run to the end of the text.
void check_quotes(const Node& node) {
  const std::string_view rest =
      std::string_view(node.position.source->text)
          .substr(std::min(node.position.offset, node.position.source->text.size()));
  if ((rest.starts_with('"') || rest.starts_with('\'')) &&
      rest.find(rest[0], 1) == std::string_view::npos) {
    fail_at(node.position, "this quote is never closed");
  }
}

class Builder : public YAML::EventHandler {
 public:
  explicit Builder(Position start) : start_(std::move(start)) { root_.position = start_; }

  Node take() { return std::move(root_); }
  [[nodiscard]] Position at(const YAML::Mark& mark) const {
    return {start_.source, static_cast<size_t>(std::max(mark.pos, 0))};
  }

  void OnDocumentStart(const YAML::Mark&) override {}
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    count(1, 0, at(mark));
    add({Node::Form::null, at(mark)}, anchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                const std::string& value) override {
    Node node = scalar_node(value, at(mark));
    check_quotes(node);
    count(weight_of(node), 0, node.position);
    add(std::move(node), anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) {
      fail_at(at(mark), "an alias cannot stand inside the value that it names");
    }
    count(weight_of(found->second), depth_of(found->second), at(mark));
    add(found->second, YAML::NullAnchor);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value) override {
    open(Node::Form::list, mark, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value) override {
    open(Node::Form::map, mark, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override {
    pair_up(open_.back().first);
    close();
  }

 private:
  void count(size_t weight, size_t depth, const Position& position) {
    weight_ += weight;
    if (weight_ > most_weight) {
      fail_at(position, "the text holds more than {} values, counting each alias", most_weight);
    }
    if (open_.size() + depth > most_levels) {
      fail_at(position, "values are nested more than {} deep", most_levels);
    }
  }
  void open(Node::Form form, const YAML::Mark& mark, YAML::anchor_t anchor) {
    count(1, 1, at(mark));
    open_.emplace_back(Node{form, at(mark)}, anchor);
  }
  void close() {
    auto [node, anchor] = std::move(open_.back());
    open_.pop_back();
    add(std::move(node), anchor);
  }
  void add(Node node, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) {
      count(weight_of(node), 0, node.position);
      anchors_[anchor] = node;
    }
    if (!open_.empty()) {
      open_.back().first.items.push_back(std::move(node));
    } else if (root_.is(Node::Form::null)) {
      root_ = std::move(node);
    } else if (!node.is(Node::Form::null)) {
      fail_at(node.position, "a second document starts here, but a file holds one pipeline");
    }
  }

  Position start_;
  Node root_;
  std::vector<std::pair<Node, YAML::anchor_t>> open_;
  std::map<YAML::anchor_t, Node> anchors_;
  size_t weight_ = 0;
};

std::string advice(const std::string& complaint, const Position& position) {
  const std::string_view text = position.source->text;
  const size_t line = text.substr(0, position.offset).rfind('\n') + 1;
  const size_t indent = text.find_first_not_of(' ', line);
  if (text.find("\u00a0") != std::string_view::npos) {
    return fmt::format("; line {} has a no-break space, which must be a plain one",
                       1 + std::ranges::count(text.substr(0, text.find("\u00a0")), '\n'));
  }
  if (complaint.find("EOF in scalar") != std::string::npos) {
    return "; a quote is never closed";
  }
  if (complaint.find("escape") != std::string::npos || complaint.find("hex") != std::string::npos) {
    return "; put text with backslashes in single quotes";
  }
  if (indent != std::string_view::npos && text[indent] == '\t') {
    return "; indent with spaces, not tabs";
  }
  return "; check the indentation and brackets, and quote text that starts with { or *";
}

/// The parser reads all that stands in brackets before it gives the first event, and takes some
/// hundred bytes for each mark. Marks within text count too, which no real file comes near.
void check_length(const Position& start) {
  const std::string_view text = start.source->text;
  if (text.size() > most_yaml_bytes) {
    fail_at(start, "the text is longer than {}", size_text(most_yaml_bytes));
  }
  const auto is_mark = [](char letter) {
    return std::string_view("[{,:?&!").find(letter) != std::string_view::npos;
  };
  if (std::ranges::count_if(text, is_mark) > most_weight) {
    fail_at(start, "the text holds more than {} values, by its brackets and commas", most_weight);
  }
}

}  // namespace

Node parse_yaml(const Position& start) {
  check_length(start);
  Builder builder(start);
  std::istringstream stream(start.source->text);
  try {
    YAML::Parser parser(stream);
    // On some stray characters the parser gives empty documents without end.
    for (int documents = 0; parser.HandleNextDocument(builder); ++documents) {
      if (documents > 100) {
        fail_at(start, "this is not valid YAML: a stray character follows the text");
      }
    }
  } catch (const YAML::Exception& error) {
    fail_at(builder.at(error.mark), "this is not valid YAML: {}{}", error.msg,
            advice(error.msg, builder.at(error.mark)));
  }
  return builder.take();
}

}  // namespace voxloom::host
