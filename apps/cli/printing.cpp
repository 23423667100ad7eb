#include "printing.hpp"

#include <fstream>

#include <unistd.h>

namespace cli {

std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

void print_json(const Json& json) { fmt::print("{}", json_text(json)); }

void print_rows(const std::vector<Words>& rows, std::string_view indent) {
  fmt::print("{}", rows_text(rows, indent));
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
