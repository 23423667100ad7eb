#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "presentation/text.hpp"

namespace presentation {
namespace {

using Json = nlohmann::ordered_json;

std::string value_text(const Json& value) {
  if (value.is_null() || (value.is_structured() && value.empty())) {
    return "none";
  }
  return value.is_string() ? value.get<std::string>() : value.dump();
}

/// On one line. The key tells a number of bytes.
std::string line_text(const std::string& key, const Json& value) {
  if (value.is_number() && (key.ends_with("memory") || key.ends_with("size"))) {
    return size_text(value.get<int64_t>());
  }
  if (!value.is_array() || value.empty()) {
    return value_text(value);
  }
  Words words;
  std::ranges::transform(value, std::back_inserter(words), value_text);
  return joined(words, ", ");
}

/// A row for each key of an object, or a table of a list's objects.
std::string block_text(const Json& value, const std::string& indent) {
  if (value.empty() || !value.is_structured()) {
    return indent + value_text(value) + "\n";
  }
  std::vector<Words> rows;
  std::string nested;
  for (const auto& [key, item] : value.items()) {
    if (value.is_array() && item.is_object()) {
      Words& row = rows.emplace_back();
      for (const auto& [column, cell] : item.items()) {
        row.push_back(cell.is_null() ? "" : line_text(column, cell));
      }
    } else if (value.is_array()) {
      rows.push_back({line_text(key, item)});
    } else if (item.is_structured() && !item.empty() &&
               (item.is_object() || item.front().is_object())) {
      nested += fmt::format("{}{}\n{}", indent, key, block_text(item, indent + "  "));
    } else {
      rows.push_back({key, line_text(key, item)});
    }
  }
  return rows_text(rows, indent) + nested;
}

}  // namespace

std::string outline_text(const std::string& json) {
  const Json sections = Json::parse(json);
  std::string text;
  for (const auto& [key, section] : sections.items()) {
    text += fmt::format("{}{}\n{}", text.empty() ? "" : "\n", key, block_text(section, "  "));
  }
  return text;
}

}  // namespace presentation
