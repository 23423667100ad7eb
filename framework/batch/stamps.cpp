#include "batch/stamps.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <sys/stat.h>

#include <voxloom/dialect/digest.hpp>

#include "io/file_name.hpp"
#include "io/numbering.hpp"

namespace voxloom::host {
namespace {

namespace fs = std::filesystem;

std::string stamp_of_file(const fs::path& file) {
  struct stat facts{};
  return stat(file.c_str(), &facts) != 0
             ? "absent"
             : fmt::format("{} {} {}", facts.st_size, facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec);
}

Paths files_under(const fs::path& folder, const Paths& outputs) {
  std::vector<std::string> skipped(outputs.size());
  std::ranges::transform(outputs, skipped.begin(), identity_of);
  Paths files;
  std::error_code ignored;
  for (fs::recursive_directory_iterator
           entry(identity_of(folder), fs::directory_options::skip_permission_denied, ignored),
       end;
       entry != end; entry.increment(ignored)) {
    if (entry->path().filename().string().starts_with(".voxloom") ||
        std::ranges::count(skipped, entry->path().native()) > 0) {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory(ignored)) {
      files.push_back(entry->path());
    }
  }
  return files;
}

std::string stamp_of_all(const Paths& files, const fs::path& folder) {
  Names lines;
  for (const fs::path& file : files) {
    lines.push_back(file.lexically_relative(folder).string() + ' ' + stamp_of_file(file));
  }
  std::ranges::sort(lines);
  return fmt::format("{} files {}", files.size(), vx::dialect::digest({joined(lines, "\n")}));
}

}  // namespace

std::string stamps(const Paths& names, const Paths& outputs) {
  std::string text;
  for (const fs::path& name : names) {
    const fs::path path = FileName(name).path();
    std::error_code ignored;
    const fs::file_status status = fs::status(path, ignored);
    if (fs::is_directory(status)) {
      text += stamp_of_all(files_under(path, outputs), identity_of(path));
    } else {
      text += fs::exists(status) ? stamp_of_file(path)
                                 : stamp_of_all(files_numbered_like(path), path.parent_path());
    }
    text += '\n';
  }
  return text;
}

}  // namespace voxloom::host
