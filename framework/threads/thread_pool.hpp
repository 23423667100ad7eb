// The built-in threads behind parallel_for.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include <voxloom/abi/host.h>

namespace voxloom::host {

/// The processors that this process may run on.
int available_processors();

/// A caller works on its own loop, and idle threads join in. So loops may nest, and many threads
/// may start them at once. No thread starts before the first loop that can use one.
class ThreadPool {
 public:
  explicit ThreadPool(int size) : size_(size) {}
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  void parallel_for(int64_t count, vx_task task, void* data);

 private:
  struct Loop;

  void start_threads();
  void serve();

  int size_;
  std::mutex mutex_;
  std::condition_variable work_arrived_;
  std::condition_variable helper_left_;
  std::vector<Loop*> open_loops_;
  std::atomic<uint64_t> loops_started_ = 0;
  std::vector<std::thread> threads_;
  bool stopping_ = false;
};

}  // namespace voxloom::host
