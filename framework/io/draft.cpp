#include "io/draft.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <vector>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "diagnostics/errors.hpp"
#include "files/flush.hpp"

namespace voxloom::host {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_write(const fs::path& target, const std::error_code& cause) {
  fail(Kind::file, "cannot write {}: {}", target.string(), cause.message());
}

/// A draft's name says which machine and process made it. Containers may share a host name, but
/// then not their process numbers.
std::string own_prefix() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  struct stat numbering{};
  stat("/proc/self/ns/pid", &numbering);
  return fmt::format(".voxloom-draft-{:.64}-{}-", host.data(), numbering.st_ino);
}

/// What stood at `target` ends up at `old`, unless it is a file and there are no hard links.
std::error_code replace(const fs::path& fresh, const fs::path& target, const fs::path& old) {
  std::error_code error;
  if (!fs::is_directory(fresh, error)) {
    fs::create_hard_link(target, old, error);
    fs::rename(fresh, target, error);
    return error;
  }
  // A plain rename puts no folder over another.
  if (renameat2(AT_FDCWD, fresh.c_str(), AT_FDCWD, target.c_str(), RENAME_EXCHANGE) == 0) {
    fs::rename(fresh, old, error);
    return {};
  }
  // Network file systems cannot exchange.
  fs::rename(target, old, error);
  if (!error) {
    fs::rename(fresh, target, error);
  }
  if (std::error_code ignored; error) {
    fs::rename(old, target, ignored);
  }
  return error;
}

/// A process whose parent was killed too may stay a zombie, where nothing reaps orphans.
bool has_ended(int process) {
  std::string facts;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", process)), facts);
  const size_t name_end = facts.rfind(')');
  return (name_end != std::string::npos && facts.compare(name_end, 3, ") Z") == 0) ||
         (kill(process, 0) != 0 && errno == ESRCH);
}

}  // namespace

Draft::Draft(fs::path target, const std::string& owner) : target_(std::move(target)) {
  const fs::path parent = target_.has_parent_path() ? target_.parent_path() : ".";
  std::error_code error;
  fs::create_directories(parent, error);
  const std::string prefix = owner.empty() ? fmt::format("{}{}", own_prefix(), getpid()) : owner;
  std::string name = parent / (prefix + "-XXXXXX");
  if (error || mkdtemp(name.data()) == nullptr) {
    fail_to_write(target_, error ? error : std::error_code(errno, std::generic_category()));
  }
  folder_ = name;
}

Draft::~Draft() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

Paths Draft::destinations() const {
  Paths files;
  for (const auto& entry : fs::directory_iterator(folder_)) {
    files.insert(entry.path() == path() ? files.end() : files.begin(),
                 target_.parent_path() / entry.path().filename());
  }
  return files;
}

void Draft::move_into(const fs::path& folder) {
  for (const fs::path& destination : destinations()) {
    const fs::path fresh = folder_ / destination.filename();
    Move move = {folder / destination.filename(), std::nullopt};
    std::error_code error;
    if (fs::exists(fs::symlink_status(move.target, error))) {
      move.replaced = folder_ / fmt::format(".replaced-{}", moves_.size());
      error = replace(fresh, move.target, *move.replaced);
    } else {
      fs::rename(fresh, move.target, error);
    }
    if (error) {
      fail_to_write(destination, error);
    }
    moves_.push_back(std::move(move));
  }
}

void Draft::undo_moves() {
  std::error_code ignored;
  for (; !moves_.empty(); moves_.pop_back()) {
    const auto& [target, replaced] = moves_.back();
    const fs::path discarded = folder_ / fmt::format(".discarded-{}", moves_.size());
    if (!replaced) {
      fs::remove_all(target, ignored);
    } else if (fs::exists(fs::symlink_status(*replaced, ignored))) {
      std::ignore = replace(*replaced, target, discarded);
    }
  }
}

void Draft::publish(const std::vector<Draft*>& drafts) {
  for (const Draft* draft : drafts) {
    if (const std::error_code error = flush_files(draft->folder_)) {
      fail_to_write(draft->target_, error);
    }
  }
  try {
    for (Draft* draft : drafts) {
      draft->move_into(draft->target_.parent_path());
    }
  } catch (...) {
    std::ranges::for_each(drafts, &Draft::undo_moves);
    throw;
  }
}

void remove_abandoned_drafts(const fs::path& folder) {
  const std::string prefix = own_prefix();
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, ignored)) {
    const std::string name = entry.path().filename();
    int owner = 0;
    if (name.starts_with(prefix)) {
      std::from_chars(name.data() + prefix.size(), name.data() + name.size(), owner);
    }
    if (owner > 0 && has_ended(owner)) {
      fs::remove_all(entry.path(), ignored);
    }
  }
}

void remove_drafts_of(const std::string& owner, const fs::path& folder) {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, ignored)) {
    if (entry.path().filename().native().starts_with(owner + '-')) {
      fs::remove_all(entry.path(), ignored);
    }
  }
}

fs::path existing_folder_of(const fs::path& file) {
  fs::path folder = fs::absolute(file).parent_path();
  std::error_code ignored;
  while (!fs::exists(folder, ignored) && folder.has_relative_path()) {
    folder = folder.parent_path();
  }
  return folder;
}

void check_writable(const fs::path& target, bool may_replace_folder) {
  const fs::path folder = existing_folder_of(target);
  std::error_code ignored;
  const fs::file_status status = fs::status(target, ignored);
  if (fs::exists(status) && !fs::is_regular_file(status) && !may_replace_folder) {
    fail(Kind::file, "cannot write {}: it is {}", target.string(),
         fs::is_directory(status) ? "a folder that holds something else" : "not a regular file");
  }
  if (!fs::is_directory(folder, ignored)) {
    fail(Kind::file, "cannot write {}: {} is not a folder", target.string(), folder.string());
  }
  if (access(folder.c_str(), W_OK | X_OK) != 0) {
    fail_to_write(target, {errno, std::generic_category()});
  }
}

void try_writing_beside(const fs::path& target) {
  check_writable(target, false);
  std::string name =
      existing_folder_of(target) / fmt::format("{}{}-XXXXXX", own_prefix(), getpid());
  if (mkdtemp(name.data()) == nullptr) {
    fail_to_write(target, {errno, std::generic_category()});
  }
  rmdir(name.c_str());
}

}  // namespace voxloom::host
