#include "batch/items.hpp"

#include <algorithm>
#include <set>

#include "io/file_name.hpp"
#include "io/formats.hpp"

namespace voxloom::host {
namespace {

namespace fs = std::filesystem;

constexpr double most_items = 1e6;

struct Input {
  size_t index;
  const FileBinding* binding;
  Pattern pattern;
  std::vector<PathMatch> matches;
};

Input matched_input(const FileBinding& binding, size_t index, Registry& registry) {
  Input input{index, &binding, pattern_of(binding, 'i'), {}};
  input.matches = input.pattern.matches();
  if (input.matches.empty()) {
    fail_at(binding.path.position, "no file {} {}",
            input.pattern.wildcards().empty() ? "is named" : "matches",
            input.pattern.filled({}).string());
  }
  // "raw/*" pairs with "masks/*.png", so a star leaves out the extension that it matched.
  const Names& names = input.pattern.wildcards();
  const std::string& text = binding.path.text;
  for (PathMatch& match : input.matches) {
    if (!names.empty() && is_star(names.back()) &&
        text.substr(0, start_of_options(text)).ends_with('*')) {
      std::string& value = match.values[names.back()];
      const size_t extension = FileName(match.path).path().filename().string().size() -
                               stem_of(registry, match.path).size();
      value.resize(value.size() - std::min(extension, value.size()));
    }
  }
  return input;
}

void check_count(double items, const Input& input) {
  if (items > most_items) {
    fail_at(input.binding->path.position,
            "a batch has at most {:.0f} items; inputs that share no wildcard pair each file with "
            "every other",
            most_items);
  }
}

/// Refuses most batches that are too large before any of their items is made.
void check_unrelated(const std::vector<Input>& inputs) {
  std::set<std::string> seen;
  double items = 1;
  for (const Input& input : inputs) {
    const Names& names = input.pattern.wildcards();
    const size_t before = seen.size();
    seen.insert(names.begin(), names.end());
    items *= seen.size() == before + names.size() ? static_cast<double>(input.matches.size()) : 1;
    check_count(items, input);
  }
}

/// Pairs each item with the input's files that agree with it. A file that has all wildcards and no
/// item becomes an item whose earlier partners are missing.
void join(std::vector<Item>& items, Names& known, const Input& input) {
  Names shared = input.pattern.wildcards();
  std::erase_if(shared,
                [&](const std::string& name) { return std::ranges::count(known, name) == 0; });
  std::map<Names, std::vector<const PathMatch*>> partners;
  for (const PathMatch& match : input.matches) {
    partners[values_of(match.values, shared)].push_back(&match);
  }
  double count = 0;
  for (const Item& item : items) {
    const auto found = partners.find(values_of(item.values, shared));
    count += found == partners.end() ? 1 : static_cast<double>(found->second.size());
  }
  check_count(count, input);
  const Item blank{{}, std::vector<fs::path>(items.front().inputs.size())};
  std::vector<Item> paired;
  const auto pair_with = [&](const Item& item, const std::vector<const PathMatch*>& matches) {
    for (const PathMatch* match : matches) {
      Item& both = paired.emplace_back(item);
      both.values.insert(match->values.begin(), match->values.end());
      both.inputs[input.index] = match->path;
    }
  };
  std::set<Names> used;
  for (const Item& item : items) {
    const auto found = partners.find(values_of(item.values, shared));
    if (found == partners.end()) {
      paired.push_back(item);
    } else {
      used.insert(found->first);
      pair_with(item, found->second);
    }
  }
  for (const auto& [values, matches] : partners) {
    if (shared.size() == known.size() && !used.contains(values)) {
      pair_with(blank, matches);
    }
  }
  items = std::move(paired);
  std::ranges::copy_if(
      input.pattern.wildcards(), std::back_inserter(known),
      [&](const std::string& name) { return std::ranges::count(shared, name) == 0; });
}

Names keys_in(const std::vector<Input>& inputs) {
  Names keys;
  for (const Input& input : inputs) {
    for (const std::string& wildcard : input.pattern.wildcards()) {
      const std::string key = is_star(wildcard) ? "stem" : wildcard;
      if (std::ranges::count(keys, key) == 0) {
        keys.push_back(key);
      }
    }
  }
  return keys;
}

/// The input whose file gives {stem}: the first with a star, or else with any wildcard.
const Input& stem_input(const std::vector<Input>& inputs) {
  return *std::ranges::min_element(inputs, {}, [](const Input& input) {
    const Names& names = input.pattern.wildcards();
    return std::pair(std::ranges::none_of(names, is_star), names.empty());
  });
}

}  // namespace

Names values_of(const Wildcards& values, const Names& names) {
  Names result;
  for (const std::string& name : names) {
    const auto found = values.find(name);
    result.push_back(found != values.end() ? found->second : "");
  }
  return result;
}

PipelineFile with_item(PipelineFile file, const Item& item) {
  for (size_t index = 0; index < item.parameters.keys.size(); ++index) {
    file.parameters.set(item.parameters.keys[index], item.parameters.items[index]);
  }
  return file;
}

Pattern pattern_of(const FileBinding& binding, char option) {
  if (binding.path.text.empty()) {
    fail_at(binding.position, "'{0}' has no path; write one here, or give it with -{1} {0}=PATH",
            binding.name, option);
  }
  return {binding.path.text, binding.folder};
}

Items find_items(const FileBindings& bindings, Registry& registry) {
  std::vector<Input> inputs;
  inputs.reserve(bindings.size());
  for (const FileBinding& binding : bindings) {
    inputs.push_back(matched_input(binding, inputs.size(), registry));
  }
  Items result{keys_in(inputs), {{{}, std::vector<fs::path>(inputs.size())}}};
  if (inputs.empty()) {
    return result;
  }
  std::vector<Input> richest_first = inputs;
  std::ranges::stable_sort(richest_first, std::greater(),
                           [](const Input& input) { return input.pattern.wildcards().size(); });
  check_unrelated(richest_first);
  Names known;
  for (const Input& input : richest_first) {
    join(result.items, known, input);
  }
  const Input& named = stem_input(inputs);
  for (Item& item : result.items) {
    for (const Input& input : inputs) {
      fs::path& path = item.inputs[input.index];
      path = path.empty() ? input.pattern.filled(item.values) : path;
    }
    item.values.emplace("stem", stem_of(registry, item.inputs[named.index]));
  }
  const auto key = [&](const Item& item) { return values_of(item.values, result.keys); };
  std::ranges::sort(result.items, {}, key);
  if (const auto twin = std::ranges::adjacent_find(result.items, {}, key);
      twin != result.items.end()) {
    const auto [first, second] = std::ranges::mismatch(twin[0].inputs, twin[1].inputs);
    fail_at(bindings[first - twin->inputs.begin()].path.position,
            "{} and {} would be the same item; match the part that differs with a {{name}}",
            first->string(), second->string());
  }
  return result;
}

}  // namespace voxloom::host
