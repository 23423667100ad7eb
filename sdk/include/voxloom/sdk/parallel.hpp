// Loops on the host's threads.
#pragma once

#include <atomic>
#include <exception>

#include <voxloom/abi/host.h>

namespace vx {

inline int thread_count(const vx_host* host) {
  return static_cast<int>(host->thread_count(host->self));
}

/// Calls `body(index, worker)` for each index below `count`. The first exception ends the loop
/// early and is thrown again here.
template <class Body>
void parallel_for(const vx_host* host, int64_t count, const Body& body) {
  struct Loop {
    const Body& body;
    std::atomic<bool> failed;
    std::exception_ptr failure;
  } loop{body, false, nullptr};
  const vx_task task = [](void* data, int64_t index, uint32_t worker) {
    auto& shared = *static_cast<Loop*>(data);
    try {
      if (!shared.failed.load(std::memory_order_relaxed)) {
        shared.body(index, static_cast<int>(worker));
      }
    } catch (...) {
      if (!shared.failed.exchange(true)) {
        shared.failure = std::current_exception();
      }
    }
  };
  host->parallel_for(host->self, count, task, &loop);
  if (loop.failure) {
    std::rethrow_exception(loop.failure);
  }
}

/// Calls `body(first, last, worker)` for consecutive ranges of at most `grain` indices.
template <class Body>
void parallel_ranges(const vx_host* host, int64_t count, int64_t grain, const Body& body) {
  parallel_for(host, (count + grain - 1) / grain, [&](int64_t range, int worker) {
    const int64_t first = range * grain;
    body(first, count - first < grain ? count : first + grain, worker);
  });
}

}  // namespace vx
