// Times pieces of work, on the clock of the device that does them.
#pragma once

#include <chrono>

#include <voxloom/report.hpp>

#include "device/lane.hpp"

namespace voxloom::host {

/// Any thread may use it.
class Trace {
 public:
  /// Runs `work`, which uses the lane, and keeps `span` with its times. `trace` may be null.
  static void time(Trace* trace, Lane& lane, const std::function<Span()>& span,
                   const std::function<void()>& work);

  /// Waits for the devices. Times count from the making of the trace.
  std::vector<Span> take();

 private:
  struct Entry {
    Span span;
    Lane* lane;
    /// Null for work on the host.
    Event begin{};
    Event end{};
  };

  [[nodiscard]] double now_ms() const;

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::mutex mutex_;
  std::vector<Entry> entries_;
  std::vector<Lane*> lanes_;
};

}  // namespace voxloom::host
