#include "io/file_name.hpp"

#include <sstream>

#include "diagnostics/errors.hpp"
#include "io/remote_name.hpp"
#include "plugin/descriptors.hpp"

namespace voxloom::host {
namespace {

Names split_at_commas(std::string_view text) {
  Names parts;
  std::istringstream stream{std::string(text)};
  for (std::string part; std::getline(stream, part, ',');) {
    parts.push_back(part);
  }
  return parts;
}

bool is_option(const std::string& text) {
  const size_t equals = text.find('=');
  return equals != std::string::npos && is_identifier(text.substr(0, equals));
}

}  // namespace

size_t start_of_options(std::string_view text) {
  const size_t mark = text.rfind('#');
  if (mark == std::string_view::npos || mark == 0) {
    return text.size();
  }
  const std::string_view rest = text.substr(mark + 1);
  const size_t dot = rest.rfind('.');
  const bool ends_in_extension =
      dot != std::string_view::npos && is_identifier(std::string(rest.substr(dot + 1)));
  const bool are_options = !rest.empty() && rest.find('/') == std::string_view::npos &&
                           !ends_in_extension && is_option(std::string(rest));
  return are_options ? mark : text.size();
}

FileName::FileName(const std::filesystem::path& given) {
  const std::string& text = given.native();
  refuse_remote_name(text);
  size_t mark = start_of_options(text);
  if (std::error_code ignored; mark < text.size() && std::filesystem::exists(given, ignored)) {
    mark = text.size();
  }
  path_ = text.substr(0, mark);
  if (!path_.has_filename() && path_.has_relative_path()) {
    path_ = path_.parent_path();
  }
  for (const std::string& option :
       split_at_commas(std::string_view(text).substr(std::min(mark + 1, text.size())))) {
    if (!is_option(option)) {
      fail(Kind::usage, "{}: '{}' is no option; write name=value, with commas between several",
           text, option);
    }
    const size_t equals = option.find('=');
    if (!options_.emplace(option.substr(0, equals), option.substr(equals + 1)).second) {
      fail(Kind::usage, "{}: the option '{}' is given twice", text, option.substr(0, equals));
    }
  }
}

FileName FileName::with_path(std::filesystem::path path) const {
  FileName other = *this;
  other.path_ = std::move(path);
  return other;
}

std::optional<std::string> FileName::take(const std::string& name) {
  const auto option = options_.extract(name);
  return option ? std::optional(option.mapped()) : std::nullopt;
}

void FileName::check_options(const vx_format& format, const char* const* known,
                             std::string_view use) const {
  const Names names = strings_of(known);
  for (const auto& [name, value] : options_) {
    if (std::ranges::count(names, name) == 0) {
      fail(Kind::usage, "{}: {} has no option '{}' for {}{}", path_.string(), format.name, name,
           use, suggestion(name, names));
    }
  }
}

}  // namespace voxloom::host
