// Results for people and for programs.
#pragma once

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "command_line.hpp"
#include "presentation/text.hpp"

namespace cli {

using namespace presentation;

using Json = nlohmann::ordered_json;

/// Bytes that are not UTF-8, as a file's name may have, become U+FFFD.
std::string json_text(const Json& json);
void print_json(const Json& json);
/// Null for empty text.
Json text_or_null(const std::string& text);

void print_rows(const std::vector<Words>& rows, std::string_view indent = "");

}  // namespace cli
