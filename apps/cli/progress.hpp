// A line on the terminal that shows how far a batch has come.
#pragma once

#include <chrono>

#include <voxloom/report.hpp>

namespace cli {

class Progress {
 public:
  /// It shows nothing unless stderr is a terminal.
  explicit Progress(bool wanted);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  void advance(const voxloom::ItemReport& item, size_t ended, size_t total);
  /// Makes room for a message.
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  bool enabled_;
  bool shown_ = false;
  /// Items that were run, not skipped, and when the first of them began.
  size_t timed_ = 0;
  Clock::time_point start_;
  Clock::time_point drawn_;
};

}  // namespace cli
