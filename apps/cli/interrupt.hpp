// Lets Ctrl-C stop a batch without leaving drafts of outputs behind.
#pragma once

#include <array>
#include <csignal>
#include <stop_token>
#include <thread>

namespace cli {

inline constexpr std::array stop_signals = {SIGINT, SIGTERM, SIGHUP};

/// As under nohup. Such a signal stays ignored.
bool is_ignored(int signal);

/// While it lives, the first SIGINT, SIGTERM or SIGHUP requests a stop, and the process ends
/// if that takes too long.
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
