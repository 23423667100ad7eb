// A small batch for the command, and what it leaves behind.
#pragma once

#include "end-to-end/shell.hpp"

namespace faults {

using namespace command;
using testing::Each;
using testing::IsEmpty;
using testing::Not;
using Files = std::map<std::string, std::string>;

/// The contents of all files below a folder, with those of drafts, but without the records.
inline Files files_in(const std::filesystem::path& folder) {
  Files files;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder, ignored)) {
    const std::string name = entry.path().lexically_relative(folder);
    if (!name.starts_with(".voxloom-resume")) {
      files[name] = entry.is_regular_file() ? read_file(entry.path()) : "";
    }
  }
  return files;
}

/// One field of each item in what `run --json` printed.
inline std::vector<std::string> of_items(const Outcome& outcome, const char* field) {
  const json report = json::parse(outcome.out);
  std::vector<std::string> values;
  for (const json& item : report["items"]) {
    values.push_back(item[field].is_null() ? "" : item[field]);
  }
  return values;
}

/// Its steps are exact, so every device and every tiling gives the same files.
class Plate : public testing::Test {
 protected:
  static constexpr int image_bytes = 256 * 256 * 2;

  void add_wells(int count) const {
    const voxloom::Context context({.device = "cpu"});
    for (int well = 0; well < count; ++well) {
      const voxloom::Parameters phantom = {
          {"size", "[256, 256]"}, {"seed", std::to_string(well)}, {"type", "uint16"}};
      context.write(context.apply("phantom", {}, phantom),
                    shell_.folder / ("in/" + std::to_string(well) + ".npy"));
    }
    set_steps("{id: made, op: dilate, radius: 1}");
  }

  void set_steps(const std::string& steps) const {
    write_file(shell_.folder / "p.yaml",
               "params: {to: out}\ninputs: {a: 'in/{well}.npy'}\nsteps: [" + steps +
                   ", {id: top, op: project, axis: y}]\n"
                   "outputs: {made: '$to/{well}.npy', top: '$to/{well}_top.npy'}");
  }

  [[nodiscard]] Files expected() const {
    shell_.output("run p.yaml -d cpu -p to=expected");
    return files_in(shell_.folder / "expected");
  }

  [[nodiscard]] Files written() const { return files_in(shell_.folder / "out"); }

  Shell shell_;
};

}  // namespace faults
