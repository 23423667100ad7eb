// Lets Ctrl-C stop a batch without leaving drafts of outputs behind.
#pragma once

#include <stop_token>
#include <thread>

namespace cli {

/// While it lives, the first SIGINT, SIGTERM or SIGHUP requests a stop, and a second ends the
/// process.
class Interrupt {
 public:
  Interrupt();
  Interrupt(const Interrupt&) = delete;
  Interrupt& operator=(const Interrupt&) = delete;
  ~Interrupt();

  [[nodiscard]] std::stop_token token() const { return stop_.get_token(); }
  /// If a signal came, ends the process as that signal would have.
  static void pass_on();

 private:
  std::stop_source stop_;
  std::thread watcher_;
};

}  // namespace cli
