#include "printing.hpp"

namespace cli {

std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

void print_json(const Json& json) { fmt::print("{}", json_text(json)); }

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

void print_rows(const std::vector<Words>& rows, std::string_view indent) {
  fmt::print("{}", rows_text(rows, indent));
}

}  // namespace cli
