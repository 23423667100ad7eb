// Pieces of messages.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace voxloom::host {

using Names = std::vector<std::string>;

std::string lower_case(std::string_view text);
std::string trimmed(std::string_view text);
std::string joined(const Names& names, std::string_view separator = ", ");
std::string size_text(int64_t bytes);

/// What follows "unknown name 'x'": "; did you mean 'y'?", or else the choices if they are few.
std::string suggestion(std::string_view wrong, const Names& choices);

template <class Map>
Names keys_of(const Map& map) {
  Names names;
  for (const auto& [name, value] : map) {
    names.emplace_back(name);
  }
  return names;
}

template <class Items>
Names names_of(const Items& items) {
  Names names;
  for (const auto& item : items) {
    names.emplace_back(item.name);
  }
  return names;
}

}  // namespace voxloom::host
