// Lets an output appear whole or not at all.
#pragma once

#include <optional>

#include "io/source_files.hpp"

namespace voxloom::host {

/// A hidden folder beside the target, which goes away with all that was not published.
class Draft {
 public:
  /// Creates the target's folder too. A draft with an `owner`, which is the name of another draft,
  /// belongs to that one's process.
  explicit Draft(std::filesystem::path target, const std::string& owner = "");
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  /// Where to write. Companion files go beside it.
  [[nodiscard]] std::filesystem::path path() const { return folder_ / target_.filename(); }
  /// Where the files that were written will go, the target itself last.
  [[nodiscard]] Paths destinations() const;
  /// Moves all that was written into the folder of another draft of the target.
  void move_into(const std::filesystem::path& folder);

  /// Flushes the drafts to the disk and moves them into place, each target after its companions.
  /// If one cannot be, what they replaced comes back.
  static void publish(const std::vector<Draft*>& drafts);

 private:
  struct Move {
    std::filesystem::path target;
    /// Where the draft keeps what stood there, if anything did.
    std::optional<std::filesystem::path> replaced;
  };

  void undo_moves();

  std::filesystem::path target_;
  std::filesystem::path folder_;
  std::vector<Move> moves_;
};

/// Removes the drafts of this machine's processes that were killed.
void remove_abandoned_drafts(const std::filesystem::path& folder);
/// Removes those that other processes made for `owner`.
void remove_drafts_of(const std::string& owner, const std::filesystem::path& folder);

/// Throws if the file can be seen to be unwritable, without creating anything.
void check_writable(const std::filesystem::path& target, bool may_replace_folder);
/// The file's folder, or the nearest one above it that exists.
std::filesystem::path existing_folder_of(const std::filesystem::path& file);

/// Throws unless a draft can really be made in the nearest folder above `target`. It leaves
/// nothing.
void try_writing_beside(const std::filesystem::path& target);

}  // namespace voxloom::host
