#include "cluster/item_folder.hpp"

#include <utility>

#include "files/entry_file.hpp"

namespace voxloom::host {

namespace fs = std::filesystem;

fs::path ItemFolder::folder_for(Topic topic, const RoundId& round) const {
  return path_ / fmt::format("{}-{}-{}", round.segment, round.round, static_cast<int>(topic));
}

void ItemFolder::put(Topic topic, const RoundId& round, int64_t index, std::string bytes) const {
  bytes += '.';  // An empty entry would look like a missing one.
  write_entry(folder_for(topic, round), std::to_string(index), bytes);
}

std::string ItemFolder::get(Topic topic, const RoundId& round, int64_t index) const {
  std::string bytes = read_entry(folder_for(topic, round), std::to_string(index));
  if (bytes.empty()) {
    fail(Kind::file, "a file of this run in {} is missing or damaged",
         folder_for(topic, round).string());
  }
  bytes.pop_back();
  return bytes;
}

bool ItemFolder::has(Topic topic, const RoundId& round) const {
  return fs::exists(folder_for(topic, round));
}

void remove_share(const fs::path& folder, int64_t share, int64_t shares) {
  std::error_code ignored;
  std::vector<fs::path> entries = {folder};
  while (!entries.empty() && std::ssize(entries) < shares) {
    for (const fs::path& entry : std::exchange(entries, {})) {
      for (fs::directory_iterator inner(entry, ignored), end; inner != end;
           inner.increment(ignored)) {
        entries.push_back(*inner);
      }
    }
  }
  for (const fs::path& entry : entries) {
    if (std::cmp_equal(hash_value(entry) % shares, share)) {
      fs::remove_all(entry, ignored);
    }
  }
}

}  // namespace voxloom::host
