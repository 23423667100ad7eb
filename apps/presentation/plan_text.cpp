#include <sstream>

#include <fmt/format.h>

#include "presentation/plan.hpp"

namespace presentation {
namespace {

using voxloom::Explanation;

std::string indented(const std::string& code) {
  std::istringstream lines(code);
  std::string text;
  for (std::string line; std::getline(lines, line);) {
    text += fmt::format("    | {}\n", line);
  }
  return text;
}

}  // namespace

std::string value_text(const Explanation::Value& value) {
  if (value.kind == "image") {
    return shape_text(value.info);
  }
  return value.kind == "table" ? value.kind : to_string(value.info.type) + " scalar";
}

std::string placement_text(const Explanation::Stage& stage) {
  std::string text = stage.device;
  for (const std::string& device : stage.sharing_devices) {
    text += " and " + device;
  }
  return stage.tiles == 1 ? text
                          : fmt::format("{}, in {} tiles of {}", text, stage.tiles,
                                        fmt::join(stage.tile_shape, "x"));
}

std::vector<Words> stage_facts(const Explanation& plan, const Explanation::Stage& stage) {
  std::vector<Words> facts = {{"runs on", placement_text(stage)}};
  for (const size_t index : stage.reads) {
    facts.push_back({"reads", plan.values[index].name + ": " + value_text(plan.values[index])});
  }
  for (const size_t index : stage.makes) {
    const Explanation::Value& value = plan.values[index];
    const std::string home = value.home == "tiles"
                                 ? "only as its reader's tiles need it"
                                 : (value.home.ends_with("file") ? "in a " : "on ") + value.home;
    facts.push_back({"makes", fmt::format("{}: {}, {}", value.name, value_text(value), home)});
  }
  for (const Explanation::Transfer& transfer : stage.transfers) {
    facts.push_back({"moves", fmt::format("{} from {} to {}, {}", transfer.value, transfer.from,
                                          transfer.to, size_text(transfer.bytes))});
  }
  if (stage.working_bytes > 0) {
    facts.push_back({"works in", size_text(stage.working_bytes)});
  }
  for (const std::string& note : stage.notes) {
    facts.push_back({"note", note});
  }
  return facts;
}

std::string explanation_text(const Explanation& plan, Level level) {
  std::string text;
  for (const Explanation::Stage& stage : plan.stages) {
    text += fmt::format("Stage {}: {}\n{}{}{}\n", &stage - plan.stages.data() + 1,
                        fmt::join(stage.parts, " + "), rows_text(stage_facts(plan, stage), "  "),
                        indented(level >= Level::instructions ? stage.instructions : ""),
                        indented(level >= Level::source ? stage.source : ""));
  }
  for (const std::string& note : plan.notes) {
    text += note + "\n";
  }
  for (const auto& [device, bytes] : plan.peak_bytes) {
    text += fmt::format("Peak memory on {}: {}\n", device, size_text(bytes));
  }
  return text;
}

}  // namespace presentation
