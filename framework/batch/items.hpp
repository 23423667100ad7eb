// The items of a batch: the sets of files that its inputs' wildcards pair up.
#pragma once

#include "batch/pattern.hpp"
#include "plugin/registry.hpp"

namespace voxloom::host {

struct Item {
  /// "stem" is always among them if there is an input.
  Wildcards values;
  /// One for each input. A partner that is missing has the path that it would have.
  std::vector<std::filesystem::path> inputs;
};

struct Items {
  /// The wildcards that tell items apart, in order of appearance.
  Names keys;
  /// Sorted by them. Without wildcards there is one item.
  std::vector<Item> items;
};

Items find_items(const FileBindings& inputs, Registry& registry);

/// Throws if the binding has no path.
Pattern pattern_of(const FileBinding& binding, char option);

}  // namespace voxloom::host
