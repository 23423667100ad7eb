// Places in a pipeline's text, and errors that point at them.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "diagnostics/errors.hpp"

namespace voxloom::host {

struct Source;

struct Position {
  std::shared_ptr<const Source> source;
  size_t offset = 0;
};

struct Source {
  /// Empty for text from the command line or a program, which has no lines to count.
  std::string name;
  std::string text;
  /// For text that the user did not write, such as an expansion: the place that stands for it.
  Position origin{};
  /// What relative paths start from, if the text comes from a process with another current folder.
  std::filesystem::path folder{};
};

Position start_of(std::string name, std::string text, Position origin = {});

/// "file:line:column: message", then the source line and a caret.
std::string point_at(const Position& position, const std::string& message);

template <class... Arguments>
[[noreturn]] void fail_at(const Position& position, fmt::format_string<Arguments...> format,
                          Arguments&&... arguments) {
  throw Error(Kind::usage,
              point_at(position, fmt::format(format, std::forward<Arguments>(arguments)...)));
}

}  // namespace voxloom::host
