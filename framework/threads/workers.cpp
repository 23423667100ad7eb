#include "threads/workers.hpp"

#include <mutex>
#include <thread>
#include <vector>

namespace voxloom::host {

void run_workers(size_t count, const std::function<void(size_t)>& work) {
  std::mutex mutex;
  std::exception_ptr failure;
  const auto guarded = [&](size_t index) {
    try {
      work(index);
    } catch (...) {
      const std::lock_guard lock(mutex);
      failure = failure ? failure : std::current_exception();
    }
  };
  {
    std::vector<std::jthread> threads;
    for (size_t index = 1; index < count; ++index) {
      threads.emplace_back(guarded, index);
    }
    guarded(0);
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

}  // namespace voxloom::host
