#include "files/entry_file.hpp"

#include <cstdio>
#include <fstream>
#include <random>
#include <sstream>

#include "diagnostics/errors.hpp"

namespace voxloom::host {
namespace {

namespace fs = std::filesystem;

/// 64-bit FNV-1a, in 16 digits.
std::string digest(std::string_view bytes) {
  uint64_t hash = 0xcbf29ce484222325U;
  for (const char byte : bytes) {
    hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3U;
  }
  return fmt::format("{:016x}", hash);
}

/// An entry holds its whole key, so two keys with one digest cannot be confused.
std::string heading(const std::string& key) {
  return fmt::format("voxloom entry 1 {}\n{}", key.size(), key);
}

}  // namespace

std::string read_entry(const fs::path& folder, const std::string& key) {
  std::ostringstream stream;
  stream << std::ifstream(folder / digest(key), std::ios::binary).rdbuf();
  const std::string entry = stream.str();
  const std::string start = heading(key);
  const size_t digits = digest("").size();
  if (entry.size() < start.size() + digits || !entry.starts_with(start)) {
    return "";
  }
  std::string contents = entry.substr(start.size() + digits);
  return entry.substr(start.size(), digits) == digest(contents) ? contents : "";
}

void write_entry(const fs::path& folder, const std::string& key, const std::string& contents) {
  fs::create_directories(folder);
  const fs::path draft = folder / fmt::format(".{}.{:x}", digest(key), std::random_device()());
  std::ofstream file(draft, std::ios::binary);
  file << heading(key) << digest(contents) << contents;
  file.close();
  if (!file || std::rename(draft.c_str(), (folder / digest(key)).c_str()) != 0) {
    const std::error_code cause(errno, std::generic_category());
    std::error_code ignored;
    fs::remove(draft, ignored);
    fail(Kind::file, "{}: {}", folder.string(), cause.message());
  }
}

}  // namespace voxloom::host
