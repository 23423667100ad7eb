// How large a document may be, as written and once its aliases or parameters are expanded.
#pragma once

#include "yaml/node.hpp"

namespace voxloom::host {

inline constexpr size_t most_yaml_bytes = size_t{4} << 20;
inline constexpr size_t most_weight = 500'000;

/// One for the value, and one for every 64 bytes of its text.
inline size_t own_weight(const Node& node) { return 1 + node.text.size() / 64; }

inline size_t weight_of(const Node& node) {
  size_t weight = own_weight(node);
  for (const auto* children : {&node.keys, &node.items}) {
    for (const Node& child : *children) {
      weight += weight_of(child);
    }
  }
  return weight;
}

}  // namespace voxloom::host
