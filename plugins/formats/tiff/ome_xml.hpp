// Elements and attributes of OME-XML.
#pragma once

#include <pugixml.hpp>

#include "stack.hpp"
#include "storage/numbers.hpp"

namespace tiff_format::ome {

using pugi::xml_node;

inline constexpr std::string_view axis_capitals = "XYZCT";

inline std::string along(const char* prefix, int axis, const char* suffix = "") {
  return prefix + std::string(1, axis_capitals[axis]) + suffix;
}

inline vx::Error damaged(const std::string& cause) {
  return vx::file_error("its OME description is damaged: " + cause);
}

/// The children with that name, under any namespace prefix.
inline std::vector<xml_node> children(const xml_node& parent, std::string_view name) {
  std::vector<xml_node> found;
  for (const xml_node& child : parent.children()) {
    const std::string_view full = child.name();
    if (full.substr(full.find(':') + 1) == name) {
      found.push_back(child);
    }
  }
  return found;
}

template <class T>
T number(const xml_node& node, const std::string& name, T absent) {
  const pugi::xml_attribute attribute = node.attribute(name.c_str());
  const std::optional<T> value =
      attribute.empty() ? absent : storage::number_in<T>(storage::trimmed(attribute.value()));
  if (!value) {
    throw damaged(name + " is '" + attribute.value() + "'");
  }
  return *value;
}

/// Completes a stack of one page from a Pixels element.
void read_pixels_element(const xml_node& pixels, Stack& stack, const vx_sink* warnings);

}  // namespace tiff_format::ome
