// Tells the caller how far a run has come.
#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <thread>

namespace voxloom::host {

/// Any thread may use it, but only the one that made it calls the listener. Stages count alike.
class Progress {
 public:
  Progress(std::function<void(double)> listener, size_t stages)
      : listener_(std::move(listener)), stages_(static_cast<double>(stages)) {}

  void start_stage(size_t stage, int64_t calls) {
    stage_ = static_cast<double>(stage);
    calls_ = static_cast<double>(calls);
    ended_ = 0;
    report(0);
  }
  void end_call() {
    ++ended_;
    report(0);
  }
  /// With the share of the thread's current call that is done.
  void report(double share) {
    if (!listener_ || std::this_thread::get_id() != caller_) {
      return;
    }
    const double done =
        (stage_ + std::min((static_cast<double>(ended_) + share) / calls_, 1.0)) / stages_;
    if (done >= reported_ + 0.005 && done < 1) {
      listener_(reported_ = done);
    }
  }

 private:
  std::function<void(double)> listener_;
  std::thread::id caller_ = std::this_thread::get_id();
  double stages_;
  double stage_ = 0;
  double calls_ = 1;
  std::atomic<int64_t> ended_ = 0;
  double reported_ = 0;
};

}  // namespace voxloom::host
