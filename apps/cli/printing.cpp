#include "printing.hpp"

#include <fstream>

#include <unistd.h>

namespace cli {

std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

void print_json(const Json& json) { fmt::print("{}", json_text(json)); }

void print_rows(const std::vector<Words>& rows, std::string_view indent) {
  std::vector<size_t> widths;
  for (const Words& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], row[column].size());
    }
  }
  for (const Words& row : rows) {
    std::string line(indent);
    for (size_t column = 0; column < row.size(); ++column) {
      line += fmt::format("{:{}}", row[column], widths[column] + 2);
    }
    fmt::print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
  }
}

std::string size_text(int64_t bytes) {
  if (bytes < 1024) {
    return fmt::format("{} bytes", bytes);
  }
  const int power = std::ilogb(static_cast<double>(bytes)) / 10;
  return fmt::format("{:.1f} {}iB", std::ldexp(static_cast<double>(bytes), -10 * power),
                     " KMGTPE"[power]);
}

std::string shape_text(const voxloom::ImageInfo& info) {
  return fmt::format("{} {} {}", to_string(info.type), info.axes, fmt::join(info.shape, "x"));
}

void write_text_file(const std::filesystem::path& file, const std::string& text) {
  namespace fs = std::filesystem;
  std::error_code error;
  // A pipe or a terminal, such as /dev/stdout, is written where it is.
  const bool replaces =
      !fs::exists(file, error) || fs::is_regular_file(fs::symlink_status(file, error));
  const fs::path draft =
      replaces ? file.parent_path() / fmt::format(".{}.{}", file.filename().string(), getpid())
               : file;
  fs::create_directories(fs::absolute(file).parent_path(), error);
  std::ofstream stream(draft, std::ios::binary);
  stream << text;
  stream.close();
  if (!stream || (replaces && std::rename(draft.c_str(), file.c_str()) != 0)) {
    const std::string cause = std::generic_category().message(errno);
    if (replaces) {
      fs::remove(draft, error);
    }
    throw voxloom::Error(voxloom::Error::Kind::file,
                         fmt::format("cannot write {}: {}", file.string(), cause));
  }
}

}  // namespace cli
