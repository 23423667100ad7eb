#include "whole_files.hpp"

#include <fstream>
#include <sstream>

#include <fmt/format.h>
#include <strings.h>
#include <unistd.h>

#include <voxloom/voxloom.hpp>

namespace cli {

std::string contents_of(const std::filesystem::path& file) {
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  return std::move(bytes).str();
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

bool names_page(const std::filesystem::path& file) {
  const std::string extension = file.extension();
  return strcasecmp(extension.c_str(), ".html") == 0 || strcasecmp(extension.c_str(), ".htm") == 0;
}

}  // namespace cli
