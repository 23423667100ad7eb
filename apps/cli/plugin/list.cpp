#include "printing.hpp"

namespace cli {

ExitStatus plugin_list(const CommandLine& line, const voxloom::Context& context) {
  Json list = Json::array();
  for (const voxloom::PluginInfo& plugin : context.plugins()) {
    list.push_back({{"name", plugin.name},
                    {"version", plugin.version},
                    {"file", plugin.file.string()},
                    {"backends", plugin.backends},
                    {"operations", plugin.operations},
                    {"formats", plugin.formats},
                    {"rejection", text_or_null(plugin.rejection)}});
    if (line.json) {
      continue;
    }
    fmt::print("{}\n", plugin.rejection.empty() ? fmt::format("{} {} ({})", plugin.name,
                                                              plugin.version, plugin.file.string())
                                                : plugin.file.string());
    std::vector<Words> rows = {{"backends", joined(plugin.backends)},
                               {"operations", joined(plugin.operations)},
                               {"formats", joined(plugin.formats)},
                               {"skipped", plugin.rejection}};
    std::erase_if(rows, [](const Words& row) { return row[1].empty(); });
    print_rows(rows, "  ");
  }
  if (line.json) {
    print_json(list);
  }
  return all_done;
}

}  // namespace cli
