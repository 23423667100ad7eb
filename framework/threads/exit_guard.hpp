// Keeps a forked child out of the exit handlers of its parent's drivers and threading layers.
// Mesa's and oneTBB's reach for threads that the child does not have, and hang or crash.
#pragma once

namespace voxloom::host {

/// Belongs around each call that may register such a handler. Handlers cannot be removed, so a
/// child's `exit` flushes the standard streams and ends the process when it comes to those that
/// were registered before the guard ended.
class ExitGuard {
 public:
  explicit ExitGuard(bool needed = true) : needed_(needed) {}
  ExitGuard(const ExitGuard&) = delete;
  ExitGuard& operator=(const ExitGuard&) = delete;
  ~ExitGuard();

 private:
  bool needed_;
};

}  // namespace voxloom::host
