// The files through which the tasks of a tiled item hand on their results.
#pragma once

#include "cluster/messages.hpp"

namespace voxloom::host {

class ItemFolder {
 public:
  enum class Topic {
    drafts,    ///< the folder of each output
    schedule,  ///< of a segment
    decision,  ///< the table that ends a segment
    state,     ///< of a round's task
    summary,   ///< a volume's scalars and tables
    end,       ///< of a round
  };

  ItemFolder(const std::filesystem::path& run_folder, int64_t item)
      : path_(run_folder / std::to_string(item)) {}

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// The bytes appear whole or not at all.
  void put(Topic topic, const RoundId& round, int64_t index, std::string bytes) const;
  /// Throws if they are missing or damaged.
  [[nodiscard]] std::string get(Topic topic, const RoundId& round, int64_t index = 0) const;
  [[nodiscard]] bool has(Topic topic, const RoundId& round) const;

 private:
  [[nodiscard]] std::filesystem::path folder_for(Topic topic, const RoundId& round) const;

  std::filesystem::path path_;
};

/// Removes about one of `shares` parts of a folder, so that many workers can empty a large one.
void remove_share(const std::filesystem::path& folder, int64_t share, int64_t shares);

}  // namespace voxloom::host
