// Results for people and for programs.
#pragma once

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "command_line.hpp"

namespace cli {

using Json = nlohmann::ordered_json;

/// Bytes that are not UTF-8, as a file's name may have, become U+FFFD.
std::string json_text(const Json& json);
void print_json(const Json& json);

/// Pads each column to its widest cell.
void print_rows(const std::vector<Words>& rows, std::string_view indent = "");
std::string size_text(int64_t bytes);
/// "uint16 zyx 30x512x512"
std::string shape_text(const voxloom::ImageInfo& info);

/// The file appears whole or not at all, and its folder is created.
void write_text_file(const std::filesystem::path& file, const std::string& text);

}  // namespace cli
