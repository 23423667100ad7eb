// The items of a batch: text files, manifests, wildcards, options and numbered files. The parts are
// files, and the first two lines of the first are the paths of two inputs, and the third an
// output's.
#include <sstream>

#include "batch/targets.hpp"
#include "harness.hpp"
#include "io/file_name.hpp"
#include "io/numbering.hpp"

namespace {

namespace fs = std::filesystem;
using namespace voxloom::host;

bool leaves_folder(const std::string& path) {
  return path.starts_with('/') || path.starts_with('~') || path.find("..") != std::string::npos ||
         path.find('\0') != std::string::npos;
}

void check_inside(const Pattern& pattern, const Wildcards& values) {
  const fs::path path = FileName(pattern.filled(values)).path().lexically_normal();
  const fs::path within = path.lexically_relative(fuzz::folder());
  fuzz::require(!within.empty() && *within.begin() != "..", "no value leads out of the folder");
}

void try_items(const PipelineFile& file) {
  const Items items = file.manifest ? manifest_items(file, fuzz::registry(), *fuzz::services())
                                    : find_items(file.inputs, fuzz::registry());
  const std::vector<Target> targets = find_targets(file, {}, items, {});
  for (const Item& item : items.items) {
    check_inside(targets[0].pattern, item.values);
    if (item.inputs[1] == pattern_of(file.inputs[1], 'i').filled(item.values)) {
      check_inside(pattern_of(file.inputs[1], 'i'), item.values);
    }
    if (const Paths files = files_numbered_like(FileName(item.inputs[0]).path()); !files.empty()) {
      in_number_order(files, item.inputs[0]);
    }
  }
}

}  // namespace

void fuzz::try_input(std::string_view input) {
  const std::vector<Part> parts = parts_of(input);
  if (parts.empty()) {
    return;
  }
  PipelineFile file{folder() / "a.yaml"};
  file.parameters.set(scalar_node("blur"), scalar_node("2"));
  std::istringstream lines{std::string(parts[0].bytes)};
  for (const std::string name : {"a", "b", "result"}) {
    std::string path;
    if (!std::getline(lines, path) || leaves_folder(path)) {
      return;
    }
    (name == "result" ? file.outputs : file.inputs)
        .push_back({name, {}, scalar_node(path), folder()});
  }
  write_parts({parts.begin() + 1, parts.end()});
  if (fs::exists(folder() / "items.csv")) {
    file.manifest = {"manifest", {}, scalar_node("items.csv"), folder()};
  }
  accepts([&] { try_items(file); });
}
