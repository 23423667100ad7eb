// Threads and logging: the host's table for plugins, and the same for the host's own use.
#pragma once

#include <functional>
#include <mutex>
#include <set>
#include <string>

#include <voxloom/abi/host.h>

#include "threads/thread_pool.hpp"

namespace voxloom::host {

class Services {
 public:
  using Log = std::function<void(uint32_t level, const std::string&)>;

  Services(int threads, Log log);
  Services(const Services&) = delete;
  Services& operator=(const Services&) = delete;

  [[nodiscard]] const vx_host* abi() const { return &abi_; }
  [[nodiscard]] int thread_count() const { return thread_count_; }

  /// Drops a warning that it has lately given, because a batch would repeat it for each item.
  void log(uint32_t level, const std::string& message);
  void warn(const std::string& message) { log(VX_LOG_WARNING, message); }

 private:
  int thread_count_;
  ThreadPool pool_;
  Log log_;
  std::mutex log_mutex_;
  std::set<std::string> warned_;
  vx_host abi_{};
};

}  // namespace voxloom::host
