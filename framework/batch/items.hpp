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
  /// Those that a manifest sets for it.
  Node parameters{};
};

struct Items {
  /// The wildcards that tell items apart, in order of appearance.
  Names keys;
  /// Sorted by them, or in a manifest's order. Without wildcards there is one item.
  std::vector<Item> items;
};

Items find_items(const FileBindings& inputs, Registry& registry);
Items manifest_items(const PipelineFile& file, Registry& registry, Services& services);

/// The pipeline with the item's parameters.
PipelineFile with_item(PipelineFile file, const Item& item);
/// Empty for a name that has no value.
Names values_of(const Wildcards& values, const Names& names);

/// Throws if the binding has no path.
Pattern pattern_of(const FileBinding& binding, char option);

}  // namespace voxloom::host
