#include "yaml/node.hpp"

#include <algorithm>
#include <charconv>

#include <voxloom/sdk/types.hpp>

#include "diagnostics/wording.hpp"

namespace voxloom::host {
namespace {

template <class T>
std::optional<vx_scalar> parse_as(std::string_view text) {
  T value{};
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(&*text.begin(), last, value);
  return error == std::errc() && end == last ? std::optional(vx::scalar(value)) : std::nullopt;
}

}  // namespace

const Node* Node::find(std::string_view key) const {
  const auto found = std::ranges::find(keys, key, &Node::text);
  return found == keys.end() ? nullptr : &items[found - keys.begin()];
}

Names Node::key_names() const {
  Names names;
  std::ranges::transform(keys, std::back_inserter(names), &Node::text);
  return names;
}

void Node::set(Node key, Node value) {
  form = Form::map;
  if (const Node* old = find(key.text)) {
    items[old - items.data()] = std::move(value);
  } else {
    keys.push_back(std::move(key));
    items.push_back(std::move(value));
  }
}

std::string Node::description() const {
  switch (form) {
    case Form::null: return "nothing";
    case Form::scalar: return fmt::format("'{:.80}'", text);
    case Form::list: return "a list";
    default: return "a mapping";
  }
}

const std::string& Node::scalar(std::string_view subject, std::string_view needs) const {
  if (!is(Form::scalar)) {
    fail_at(position, "{} needs {}, not {}", subject, needs, description());
  }
  return text;
}

std::vector<size_t> Node::character_offsets() const {
  const std::string_view source = position.source ? position.source->text : std::string_view();
  size_t next = position.offset;
  std::vector<size_t> offsets;
  // What an escape stands for is not in the source, so the search for it has to end somewhere.
  constexpr size_t reach = 1024;
  // Quotes, escapes and indentation only add to the source, so each character is found further on.
  for (const char character : text) {
    const bool blank = character == ' ' || character == '\n' || character == '\t';
    const size_t found =
        blank ? std::string_view::npos : source.substr(0, next + reach).find(character, next);
    offsets.push_back(found == std::string_view::npos ? next : found);
    next = found == std::string_view::npos ? next : found + 1;
  }
  offsets.push_back(next);
  return offsets;
}

std::optional<vx_scalar> parse_number(std::string_view text) {
  std::string plain = lower_case(text.starts_with('+') ? text.substr(1) : text);
  if (plain.empty()) {
    return std::nullopt;
  }
  if (plain == ".inf" || plain == "-.inf" || plain == ".nan") {
    std::erase(plain, '.');
  }
  auto number = parse_as<int64_t>(plain);
  number = number ? number : parse_as<uint64_t>(plain);
  return number ? number : parse_as<double>(plain);
}

std::optional<bool> parse_truth(std::string_view text) {
  const std::string word = lower_case(text);
  if (word == "true" || word == "yes" || word == "on") {
    return true;
  }
  return word == "false" || word == "no" || word == "off" ? std::optional(false) : std::nullopt;
}

}  // namespace voxloom::host
