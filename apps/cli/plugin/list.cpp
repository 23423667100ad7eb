// The commands that list plugins and formats.
#include "printing.hpp"

namespace cli {
namespace {

std::string listed(const Words& words) { return fmt::format("{}", fmt::join(words, " ")); }

}  // namespace

ExitStatus plugin_list(const CommandLine& line, const voxloom::Context& context) {
  Json list = Json::array();
  for (const voxloom::PluginInfo& plugin : context.plugins()) {
    list.push_back({{"name", plugin.name},
                    {"version", plugin.version},
                    {"file", plugin.file.string()},
                    {"backends", plugin.backends},
                    {"operations", plugin.operations},
                    {"formats", plugin.formats},
                    {"rejection", plugin.rejection.empty() ? Json() : Json(plugin.rejection)}});
    if (line.json) {
      continue;
    }
    fmt::print("{}\n", plugin.rejection.empty() ? fmt::format("{} {} ({})", plugin.name,
                                                              plugin.version, plugin.file.string())
                                                : plugin.file.string());
    std::vector<Words> rows = {{"backends", listed(plugin.backends)},
                               {"operations", listed(plugin.operations)},
                               {"formats", listed(plugin.formats)},
                               {"skipped", plugin.rejection}};
    std::erase_if(rows, [](const Words& row) { return row[1].empty(); });
    print_rows(rows, "  ");
  }
  if (line.json) {
    print_json(list);
  }
  return all_done;
}

ExitStatus formats(const CommandLine& line, const voxloom::Context& context) {
  Json list = Json::array();
  std::vector<Words> rows = {{"format", "extensions", "can", "options for reading", "for writing"}};
  for (const voxloom::FormatInfo& format : context.formats()) {
    list.push_back({{"name", format.name},
                    {"summary", format.summary},
                    {"extensions", format.extensions},
                    {"reads_images", format.reads_images},
                    {"writes_images", format.writes_images},
                    {"writes_tables", format.writes_tables},
                    {"lossy", format.lossy},
                    {"read_options", format.read_options},
                    {"write_options", format.write_options}});
    Words abilities = {format.reads_images ? "read" : "", format.writes_images ? "write" : "",
                       format.writes_tables ? "write tables" : ""};
    std::erase(abilities, "");
    rows.push_back({format.name, listed(format.extensions),
                    fmt::format("{}", fmt::join(abilities, ", ")), listed(format.read_options),
                    listed(format.write_options)});
  }
  line.json ? print_json(list) : print_rows(rows);
  return all_done;
}

}  // namespace cli
