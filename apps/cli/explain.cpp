#include "arguments.hpp"
#include "presentation/plan.hpp"
#include "printing.hpp"
#include "whole_files.hpp"

namespace cli {
namespace {

using voxloom::Explanation;

Level level_named(const std::string& name) {
  constexpr std::array names = {"stages", "instructions", "source"};
  for (size_t index = 0; index < names.size(); ++index) {
    if (name == names[index]) {
      return static_cast<Level>(index);
    }
  }
  usage_error(fmt::format("--level takes stages, instructions or source, not '{}'", name));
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
               {"operation", text_or_null(stage.operation)},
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

}  // namespace

ExitStatus explain(const CommandLine& line, const voxloom::Context& context) {
  const Level level = level_named(line.level);
  const Explanation plan = context.explain(pipeline_from(line));
  if (line.html == "-") {
    fmt::print("{}", explanation_page(plan, line.arguments[0]));
    return all_done;
  }
  if (!line.html.empty()) {
    if (!names_page(line.html)) {
      usage_error(fmt::format("--html needs a file that ends with .html, not '{}'", line.html));
    }
    write_text_file(line.html, explanation_page(plan, line.arguments[0]));
  }
  if (line.json) {
    print_json(explanation_json(plan, level));
  } else if (line.html.empty()) {
    fmt::print("{}", explanation_text(plan, level));
  }
  return all_done;
}

}  // namespace cli
