// What a batch has begun and ended, so that another process can take over after a crash.
#pragma once

#include <fstream>

#include <voxloom/report.hpp>
#include <voxloom/table.hpp>

#include "batch/items.hpp"

namespace voxloom::host {

/// An item that was in work at one crash is a suspect. Suspects run alone, so one that was in work
/// at two is the cause. Any thread may use it. A journal that cannot be written only ends early.
class Journal {
 public:
  /// Marks an item as in work while it lives.
  class Work {
   public:
    Work(Journal& journal, size_t item);
    Work(const Work&) = delete;
    Work& operator=(const Work&) = delete;
    ~Work();

   private:
    Journal& journal_;
    size_t item_;
  };

  /// An empty path keeps nothing. Throws if it tells of a crash during which no item was in work.
  explicit Journal(const std::filesystem::path& file);

  /// Drops the items that have appeared since the first process, such as its own outputs.
  void keep_first_items(std::vector<Item>& items);

  [[nodiscard]] bool tells_of_crash() const { return !crashes_.empty(); }
  [[nodiscard]] bool is_suspect(size_t item) const { return crashes_of(item) == 1; }
  [[nodiscard]] bool is_culprit(size_t item) const { return crashes_of(item) > 1; }

  void note_end(size_t item, const ItemReport& report, const std::vector<Table>& tables);
  /// False unless an earlier process has ended the item.
  bool recall(size_t item, ItemReport& report, std::vector<Table>& tables) const;

 private:
  enum class Event : int64_t { start, items, work_begins, work_pauses, item_ends };

  /// Gives the length of the entries that are whole.
  size_t read(const std::string& contents);
  void append(Event event, size_t item = 0, const std::string& details = "");
  [[nodiscard]] int crashes_of(size_t item) const;

  /// From earlier processes.
  std::optional<Names> first_items_;
  std::map<size_t, int> crashes_;
  std::map<size_t, std::string> ends_;

  bool is_kept_ = false;
  std::mutex mutex_;
  std::ofstream stream_;
};

}  // namespace voxloom::host
