#include "files/flush.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace voxloom::host {
namespace {

namespace fs = std::filesystem;

std::error_code for_each_file(const fs::path& folder, int (*act)(int file)) {
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (!entry.is_regular_file()) {
      continue;
    }
    const int file = open(entry.path().c_str(), O_RDONLY | O_CLOEXEC);
    const int cause = file < 0 || act(file) != 0 ? errno : 0;
    if (file >= 0) {
      close(file);
    }
    // These say that the file system has no such call.
    if (cause != 0 && cause != EINVAL && cause != ENOSYS && cause != ENOTSUP) {
      return {cause, std::generic_category()};
    }
  }
  return {};
}

int start_writing(int file) { return sync_file_range(file, 0, 0, SYNC_FILE_RANGE_WRITE); }

}  // namespace

std::error_code flush_files(const fs::path& folder) {
  // Thousands of chunks then share their waits.
  std::ignore = for_each_file(folder, start_writing);
  return for_each_file(folder, fsync);
}

}  // namespace voxloom::host
