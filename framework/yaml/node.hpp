// A YAML document whose every part knows its place in the text.
#pragma once

#include <optional>
#include <vector>

#include <voxloom/abi/base.h>

#include "diagnostics/position.hpp"

namespace voxloom::host {

struct Node {
  enum class Form { null, scalar, list, map };

  Form form = Form::null;
  Position position{};
  std::string text{};
  /// A list's items, or a map's values.
  std::vector<Node> items{};
  std::vector<Node> keys{};

  [[nodiscard]] bool is(Form wanted) const { return form == wanted; }
  /// The value of a map's key, or null.
  [[nodiscard]] const Node* find(std::string_view key) const;
  [[nodiscard]] std::vector<std::string> key_names() const;
  void set(Node key, Node value);
  /// For a message: "a list", "'text'".
  [[nodiscard]] std::string description() const;
  /// The text of a scalar. Anything else is an error that says what `subject` needs.
  [[nodiscard]] const std::string& scalar(std::string_view subject, std::string_view needs) const;
  /// Where each character of a scalar, and its end, stand in the source.
  [[nodiscard]] std::vector<size_t> character_offsets() const;
};

inline Node scalar_node(std::string text, Position position = {}) {
  return {Node::Form::scalar, std::move(position), std::move(text)};
}

/// Aliases and merge keys are expanded.
Node parse_yaml(const Position& start);
/// The same, but quicker for a text that this thread has seen before.
Node parse_recurring_yaml(const Position& start);

/// A 64-bit integer when written as one, else a float64; nothing if the text is no number.
std::optional<vx_scalar> parse_number(std::string_view text);
std::optional<bool> parse_truth(std::string_view text);

}  // namespace voxloom::host
