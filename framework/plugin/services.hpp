// Threads and logging: the host's table for plugins, and the same for the host's own use.
#pragma once

#include <filesystem>
#include <functional>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include <voxloom/abi/host.h>

#include "threads/threading.hpp"

namespace voxloom::host {

class Services {
 public:
  using Log = std::function<void(uint32_t level, const std::string&)>;

  Services(int threads, const std::filesystem::path& scratch_folder, Log log);
  Services(const Services&) = delete;
  Services& operator=(const Services&) = delete;

  [[nodiscard]] const vx_host* abi() const { return &abi_; }
  [[nodiscard]] int thread_count() const { return threading_.thread_count(); }
  Threading& threading() { return threading_; }

  /// Drops a warning that it has lately given, because a batch would repeat it for each item.
  /// If the caller holds a ForkSafeMutex, the message waits for the next flush_log.
  void log(uint32_t level, const std::string& message);
  void warn(const std::string& message) { log(VX_LOG_WARNING, message); }
  void flush_log();

 private:
  using Messages = std::vector<std::pair<uint32_t, std::string>>;

  Messages take_messages();

  Threading threading_;
  std::string scratch_folder_;
  Log log_;
  /// Held while the program's callback runs.
  PerProcess<std::recursive_mutex> delivering_;
  ForkSafeMutex messages_mutex_;
  Messages messages_;
  std::set<std::string> warned_;
  vx_host abi_{};
};

}  // namespace voxloom::host
