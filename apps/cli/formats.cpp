#include "printing.hpp"

namespace cli {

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
    rows.push_back({format.name, joined(format.extensions), joined(abilities, ", "),
                    joined(format.read_options), joined(format.write_options)});
  }
  if (line.json) {
    print_json(list);
  } else {
    print_rows(rows);
  }
  return all_done;
}

}  // namespace cli
