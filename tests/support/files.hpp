// Files for tests.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace support {

/// Empty at first, and removed with all that it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }
  /// The relative paths of all files and folders below, hidden ones too, sorted.
  [[nodiscard]] std::vector<std::string> contents() const;

 private:
  std::filesystem::path path_;
};

std::string read_file(const std::filesystem::path& file);
/// Creates the file's folder too.
void write_file(const std::filesystem::path& file, const std::string& contents);

}  // namespace support
