#include "threads/thread_pool.hpp"

#include <algorithm>
#include <chrono>
#include <system_error>

#include <sched.h>

namespace voxloom::host {
namespace {

/// Waking a sleeping thread takes longer than most gaps between the loops of a pipeline.
template <class Condition>
void spin_briefly(const Condition& condition) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(100);
  while (!condition() && std::chrono::steady_clock::now() < end) {
    std::this_thread::yield();
  }
}

}  // namespace

int available_processors() {
  cpu_set_t set;
  if (sched_getaffinity(0, sizeof(set), &set) == 0) {
    return CPU_COUNT(&set);
  }
  return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
}

struct ThreadPool::Loop {
  int64_t count;
  vx_task task;
  void* data;
  std::atomic<int64_t> next = 0;
  uint32_t workers = 1;
  std::atomic<int> helpers = 0;

  void work(uint32_t worker) {
    for (int64_t index = next++; index < count; index = next++) {
      task(data, index, worker);
    }
  }
};

ThreadPool::~ThreadPool() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  work_arrived_.notify_all();
  for (std::thread& thread : threads_) {
    thread.join();
  }
}

void ThreadPool::start_threads() {
  while (std::ssize(threads_) + 1 < size_) {
    try {
      threads_.emplace_back([this] { serve(); });
    } catch (const std::system_error&) {
      return;  // The system allows no more, and loops run as well on fewer.
    }
  }
}

void ThreadPool::parallel_for(int64_t count, vx_task task, void* data) {
  Loop loop{count, task, data};
  if (count <= 1 || size_ == 1) {
    loop.work(0);
    return;
  }
  std::unique_lock lock(mutex_);
  start_threads();
  open_loops_.push_back(&loop);
  ++loops_started_;
  lock.unlock();
  work_arrived_.notify_all();

  loop.work(0);
  spin_briefly([&] { return loop.helpers == 0; });
  lock.lock();
  std::erase(open_loops_, &loop);
  helper_left_.wait(lock, [&] { return loop.helpers == 0; });
}

void ThreadPool::serve() {
  std::unique_lock lock(mutex_);
  while (true) {
    if (open_loops_.empty()) {
      const uint64_t seen = loops_started_;
      lock.unlock();
      spin_briefly([&] { return loops_started_ != seen; });
      lock.lock();
    }
    work_arrived_.wait(lock, [&] { return stopping_ || !open_loops_.empty(); });
    if (stopping_) {
      return;
    }
    Loop& loop = *open_loops_.back();
    const uint32_t worker = loop.workers++;
    ++loop.helpers;
    lock.unlock();
    loop.work(worker);
    lock.lock();
    std::erase(open_loops_, &loop);
    --loop.helpers;
    helper_left_.notify_all();
  }
}

}  // namespace voxloom::host
