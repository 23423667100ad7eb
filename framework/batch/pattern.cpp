#include "batch/pattern.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "io/file_name.hpp"
#include "io/numbering.hpp"
#include "io/remote_name.hpp"
#include "plugin/descriptors.hpp"

namespace voxloom::host {

namespace fs = std::filesystem;

namespace {

/// The name, with those of its extensions that the model also ends with in the model's letter case.
std::string in_case_of(const std::string& model, std::string name) {
  for (size_t dot = model.find('.'); dot != std::string::npos; dot = model.find('.', dot + 1)) {
    if (const std::string ending = model.substr(dot);
        lower_case(name).ends_with(lower_case(ending))) {
      return name.replace(name.size() - ending.size(), ending.size(), ending);
    }
  }
  return name;
}

}  // namespace

Pattern::Pattern(const std::string& text, fs::path folder) : folder_(std::move(folder)) {
  refuse_remote_name(text);
  std::error_code ignored;
  const size_t end = fs::exists(folder_ / text, ignored) ? text.size() : start_of_options(text);
  options_ = text.substr(end);
  fs::path path = text.substr(0, end);
  if (const char* home = std::getenv("HOME"); home != nullptr && text.starts_with("~/")) {
    folder_ = home;
    path = path.string().substr(2);
  }
  const bool literal = fs::exists(folder_ / path, ignored);
  for (const fs::path& component : path) {
    if (!component.empty()) {
      components_.push_back(literal ? Component{{component}} : parse_component(component.string()));
    }
  }
}

Pattern::Component Pattern::parse_component(std::string_view text) {
  Component pieces;
  while (!text.empty()) {
    const size_t close = text[0] == '{' ? text.find('}') : std::string_view::npos;
    const bool named = close != std::string_view::npos && is_identifier(text.substr(1, close - 1));
    if (named || text[0] == '*') {
      const std::string name(named ? text.substr(1, close - 1) : fmt::format("*{}", ++stars_));
      pieces.push_back({name, true});
      if (std::ranges::count(wildcards_, name) == 0) {
        wildcards_.push_back(name);
      }
    } else if (const auto field = number_field(text); field && field->start == 0) {
      pieces.push_back({.text = std::string(text.substr(0, field->length)), .counts = true});
      text.remove_prefix(field->length - 1);
    } else if (pieces.empty() || pieces.back().wild || pieces.back().counts) {
      pieces.push_back({std::string(1, text[0])});
    } else {
      pieces.back().text += text[0];
    }
    text.remove_prefix(named ? close + 1 : 1);
  }
  return pieces;
}

bool Pattern::match(std::span<const Piece> pieces, std::string_view name, Wildcards& values,
                    int& attempts_left) {
  if (--attempts_left < 0) {
    fail(Kind::usage, "a path has too many wildcards side by side to match them");
  }
  if (pieces.empty()) {
    return name.empty();
  }
  const Piece& piece = pieces.front();
  if (piece.counts && !name.starts_with(piece.text)) {
    for (size_t length = std::min(name.find_first_not_of("0123456789"), name.size()); length > 0;
         --length) {
      if (match(pieces.subspan(1), name.substr(length), values, attempts_left)) {
        return true;
      }
    }
    return false;
  }
  if (!piece.wild || values.contains(piece.text)) {
    const std::string& text = piece.wild ? values[piece.text] : piece.text;
    return name.starts_with(text) &&
           match(pieces.subspan(1), name.substr(text.size()), values, attempts_left);
  }
  for (size_t length = is_star(piece.text) ? 0 : 1; length <= name.size(); ++length) {
    const std::string_view value = name.substr(0, length);
    values[piece.text] = value;
    // A value becomes part of other paths, which it must not lead out of their folder.
    if (value != "." && value != ".." &&
        match(pieces.subspan(1), name.substr(length), values, attempts_left)) {
      return true;
    }
  }
  values.erase(piece.text);
  return false;
}

std::vector<PathMatch> Pattern::matches() const {
  std::vector<PathMatch> found = {{folder_, {}}};
  for (const Component& component : components_) {
    std::vector<PathMatch> deeper;
    for (const PathMatch& parent : found) {
      std::error_code error;
      if (component.size() == 1 && !component[0].wild && !component[0].counts) {
        if (fs::exists(fs::symlink_status(parent.path / component[0].text, error))) {
          deeper.push_back({parent.path / component[0].text, parent.values});
        }
        continue;
      }
      std::set<std::string> seen;  // The files of a numbered sequence are one match.
      const fs::path folder = parent.path.empty() ? "." : parent.path;
      for (const auto& entry : fs::directory_iterator(folder, error)) {
        const std::string name = entry.path().filename().string();
        Wildcards values = parent.values;
        int attempts = 1'000'000;
        if (!(name.starts_with('.') && component[0].wild) &&
            match(component, in_case_of(component.back().text, name), values, attempts)) {
          const std::string spelt = std::ranges::any_of(component, &Piece::counts)
                                        ? in_case_of(name, filled(component, values))
                                        : name;
          if (const auto [own, is_new] = seen.insert(spelt); is_new) {
            deeper.push_back({parent.path / *own, std::move(values)});
          }
        }
      }
      if (error && error != std::errc::not_a_directory) {
        fail(Kind::file, "cannot list {}: {}", folder.string(), error.message());
      }
    }
    found = std::move(deeper);
  }
  for (PathMatch& each : found) {
    each.path += options_;
  }
  return found;
}

fs::path Pattern::fixed_folder() const {
  fs::path folder = folder_;
  for (size_t index = 0;
       index + 1 < components_.size() && std::ranges::none_of(components_[index], &Piece::wild);
       ++index) {
    folder /= filled(components_[index], {});
  }
  return folder;
}

std::string Pattern::filled(const Component& component, const Wildcards& values) {
  std::string name;
  for (const Piece& piece : component) {
    const auto value = piece.wild ? values.find(piece.text) : values.end();
    if (!piece.wild || value != values.end()) {
      name += piece.wild ? value->second : piece.text;
    } else {
      name += is_star(piece.text) ? "*" : "{" + piece.text + "}";
    }
  }
  return name;
}

fs::path Pattern::filled(const Wildcards& values) const {
  fs::path path = folder_;
  for (const Component& component : components_) {
    const std::string name = filled(component, values);
    const bool leaves =
        name.find('/') != std::string::npos || name.substr(0, start_of_options(name)) == "..";
    if (leaves && std::ranges::any_of(component, &Piece::wild)) {
      fail(Kind::usage, "{} would be '{:.200}', which leads to another folder",
           filled(component, {}), name);
    }
    path /= name;
  }
  return path += options_;
}

}  // namespace voxloom::host
