#include "batch/targets.hpp"

#include <algorithm>

#include "io/numbering.hpp"
#include "io/source_files.hpp"

namespace voxloom::host {
namespace {

namespace fs = std::filesystem;

bool is_image(const std::string& name, const StepList& list) {
  for (const Step& step : list.steps) {
    const Names names = step.result_names();
    if (const size_t index = std::ranges::find(names, name) - names.begin(); index < names.size()) {
      return step.operation->outputs[index == 0 ? 0 : index - 1].kind == VX_VALUE_IMAGE;
    }
  }
  return true;
}

void check_wildcards(const FileBinding& binding, const Pattern& pattern, const Items& items) {
  Names known = keys_of(items.items.front().values);
  std::erase_if(known, is_star);
  std::ranges::copy_if(items.keys, std::back_inserter(known),
                       [&](const std::string& key) { return std::ranges::count(known, key) == 0; });
  for (const std::string& name : pattern.wildcards()) {
    if (is_star(name)) {
      fail_at(binding.path.position, "an output cannot hold '*'; {{stem}} is the input's name");
    }
    if (std::ranges::count(known, name) == 0) {
      fail_at(binding.path.position, "no input has the wildcard {{{}}}{}", name,
              suggestion(name, known));
    }
    for (const Item& item : items.items) {
      const std::string value = values_of(item.values, {name}).front();
      if (value == ".." || value.find('/') != std::string::npos) {
        fail_at(binding.path.position, "{{{}}} would be '{}', which leads to another folder", name,
                value);
      }
    }
  }
}

}  // namespace

std::vector<Target> find_targets(const PipelineFile& file, const StepList& steps,
                                 const Items& items, const std::vector<fs::path>& others) {
  std::map<std::string, std::string> read = {{identity_of(file.file), "the pipeline"}};
  if (file.manifest) {
    read[identity_of(file.manifest->folder / file.manifest->path.text)] = "the manifest";
  }
  for (const Item& item : items.items) {
    for (size_t index = 0; index < item.inputs.size(); ++index) {
      read[identity_of(item.inputs[index])] =
          fmt::format("the input '{}'", file.inputs[index].name);
    }
  }
  std::map<std::string, const FileBinding*> written;
  std::vector<Target> targets;
  for (const FileBinding& binding : file.outputs) {
    const Pattern pattern = pattern_of(binding, 'o');
    if (const std::string fault = fault_in_output_name(binding.path.text); !fault.empty()) {
      fail_at(binding.path.position, "{}", fault);
    }
    check_wildcards(binding, pattern, items);
    const bool gathers =
        !is_image(binding.name, steps) && pattern.wildcards().empty() && !items.keys.empty();
    targets.push_back({pattern, gathers});
    for (const Item& item : std::span(items.items).first(gathers ? 1 : items.items.size())) {
      const fs::path path = pattern.filled(item.values);
      const std::string identity = identity_of(path);
      if (const auto found = read.find(identity); found != read.end()) {
        fail_at(binding.path.position, "writing {} would overwrite {}", path.string(),
                found->second);
      }
      const auto [earlier, is_new] = written.emplace(identity, &binding);
      if (!is_new && earlier->second == &binding) {
        Names lacking = items.keys;
        std::erase_if(lacking, [&](const std::string& key) {
          return std::ranges::count(pattern.wildcards(), key) > 0 ||
                 std::ranges::all_of(items.items, [&](const Item& other) {
                   return values_of(other.values, {key}) == values_of(item.values, {key});
                 });
        });
        fail_at(binding.path.position, "several items would write {}; put {{{}}} in its path",
                path.string(), joined(lacking.empty() ? items.keys : lacking, "} and {"));
      }
      if (!is_new) {
        fail_at(binding.path.position, "'{}' and '{}' would both write {}", earlier->second->name,
                binding.name, path.string());
      }
    }
  }
  for (const fs::path& other : others) {
    const std::string identity = identity_of(other);
    if (written.contains(identity)) {
      read[identity] = fmt::format("the output '{}'", written[identity]->name);
    }
    if (const auto [taken, is_free] = read.emplace(identity, "another file of this run");
        !is_free) {
      fail(Kind::usage, "writing {} would overwrite {}", other.string(), taken->second);
    }
  }
  return targets;
}

}  // namespace voxloom::host
