#include "diagnostics/position.hpp"

#include <algorithm>

namespace voxloom::host {
namespace {

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80; }

size_t character_count(std::string_view text) {
  return text.size() - std::ranges::count_if(text, continues_character);
}

/// The line and a caret. A long line, such as a whole JSON file, is cut to the caret's
/// surroundings.
std::string excerpt(std::string_view line, size_t offset) {
  constexpr size_t reach = 100;
  size_t first = offset > reach ? offset - reach : 0;
  size_t last = std::min(line.size(), offset + reach);
  while (first > 0 && continues_character(line[first])) {
    --first;
  }
  while (last < line.size() && continues_character(line[last])) {
    ++last;
  }
  const std::string_view before = first > 0 ? "..." : "";
  std::string shown(line.substr(first, last - first));
  std::ranges::replace_if(shown, [](unsigned char byte) { return byte < ' '; }, ' ');
  const size_t indent = before.size() + character_count(line.substr(first, offset - first));
  return fmt::format("  {}{}{}\n  {}^", before, shown, last < line.size() ? "..." : "",
                     std::string(indent, ' '));
}

}  // namespace

Position start_of(std::string name, std::string text, Position origin) {
  return {std::make_shared<Source>(Source{std::move(name), std::move(text), std::move(origin)}), 0};
}

std::string point_at(const Position& position, const std::string& message) {
  // A message may quote a name, which is as long as its author likes.
  if (constexpr size_t most_bytes = 4000; message.size() > most_bytes) {
    size_t end = most_bytes - 3;
    while (end > 0 && continues_character(message[end])) {
      --end;
    }
    return point_at(position, message.substr(0, end) + "...");
  }
  if (!position.source) {
    return message;
  }
  const Source& source = *position.source;
  if (source.origin.source) {
    return point_at(source.origin, message);
  }
  const std::string_view text = source.text;
  const size_t offset = std::min(position.offset, text.size());
  const size_t start = text.substr(0, offset).rfind('\n') + 1;
  const size_t end = std::min(text.find_first_of("\r\n", offset), text.size());
  const std::string shown = excerpt(text.substr(start, end - start), offset - start);
  if (source.name.empty()) {
    return fmt::format("{}\n{}", message, shown);
  }
  return fmt::format("{}:{}:{}: {}\n{}", source.name,
                     std::ranges::count(text.substr(0, start), '\n') + 1,
                     character_count(text.substr(start, offset - start)) + 1, message, shown);
}

}  // namespace voxloom::host
