#include "explain.hpp"

namespace cli {
namespace {

using voxloom::Explanation;

enum class Level { stages, instructions, source };

Level level_named(const std::string& name) {
  constexpr std::array names = {"stages", "instructions", "source"};
  for (size_t index = 0; index < names.size(); ++index) {
    if (name == names[index] || name == std::to_string(index + 1)) {
      return static_cast<Level>(index);
    }
  }
  usage_error(
      fmt::format("--level takes stages, instructions or source (or 1 to 3), not '{}'", name));
}

Json value_json(const Explanation::Value& value) {
  Json json = {
      {"name", value.name}, {"kind", value.kind}, {"home", value.home}, {"outputs", value.outputs}};
  if (value.kind != "table") {
    json["dtype"] = to_string(value.info.type);
  }
  if (value.kind == "image") {
    json.update({{"axes", value.info.axes}, {"shape", value.info.shape}, {"bytes", value.bytes}});
  }
  return json;
}

Json stage_json(const Explanation::Stage& stage, Level level) {
  Json transfers = Json::array();
  for (const Explanation::Transfer& transfer : stage.transfers) {
    transfers.push_back({{"value", transfer.value},
                         {"from", transfer.from},
                         {"to", transfer.to},
                         {"bytes", transfer.bytes}});
  }
  Json json = {{"steps", stage.steps},
               {"parts", stage.parts},
               {"operation", stage.operation.empty() ? Json() : Json(stage.operation)},
               {"device", stage.device},
               {"sharing_devices", stage.sharing_devices},
               {"tiles", stage.tiles},
               {"tile_shape", stage.tile_shape},
               {"working_bytes", stage.working_bytes},
               {"reads", stage.reads},
               {"makes", stage.makes},
               {"transfers", transfers},
               {"notes", stage.notes}};
  if (level >= Level::instructions) {
    json["instructions"] = stage.instructions;
  }
  if (level >= Level::source) {
    json["source"] = stage.source;
  }
  return json;
}

Json explanation_json(const Explanation& plan, Level level) {
  Json json = {{"stages", Json::array()},
               {"values", Json::array()},
               {"peak_bytes", plan.peak_bytes},
               {"notes", plan.notes}};
  for (const Explanation::Stage& stage : plan.stages) {
    json["stages"].push_back(stage_json(stage, level));
  }
  std::ranges::transform(plan.values, std::back_inserter(json["values"]), value_json);
  return json;
}

void print_indented(const std::string& text) {
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    fmt::print("    | {}\n", line);
  }
}

void print_explanation(const Explanation& plan, Level level) {
  for (const Explanation::Stage& stage : plan.stages) {
    fmt::print("Stage {}: {}\n", &stage - plan.stages.data() + 1, fmt::join(stage.parts, " + "));
    print_rows(stage_facts(plan, stage), "  ");
    print_indented(level >= Level::instructions ? stage.instructions : "");
    print_indented(level >= Level::source ? stage.source : "");
    fmt::print("\n");
  }
  for (const std::string& note : plan.notes) {
    fmt::print("{}\n", note);
  }
  for (const auto& [device, bytes] : plan.peak_bytes) {
    fmt::print("Peak memory on {}: {}\n", device, size_text(bytes));
  }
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

ExitStatus explain(const CommandLine& line, const voxloom::Context& context) {
  const Level level = level_named(line.level);
  const Explanation plan = context.explain(pipeline_from(line));
  if (line.html == "-") {
    fmt::print("{}", explanation_page(plan, line.arguments[0]));
    return all_done;
  }
  if (!line.html.empty()) {
    if (!line.html.ends_with(".html") && !line.html.ends_with(".htm")) {
      usage_error(fmt::format("--html needs a file that ends with .html, not '{}'", line.html));
    }
    write_text_file(line.html, explanation_page(plan, line.arguments[0]));
  }
  if (line.json) {
    print_json(explanation_json(plan, level));
  } else if (line.html.empty()) {
    print_explanation(plan, level);
  }
  return all_done;
}

}  // namespace cli
