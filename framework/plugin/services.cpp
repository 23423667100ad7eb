#include "plugin/services.hpp"

#include <utility>

namespace voxloom::host {

Services::Services(int threads, const std::filesystem::path& scratch_folder, Log log)
    : threading_(threads), scratch_folder_(scratch_folder), log_(std::move(log)) {
  if (std::error_code ignored; scratch_folder_.empty()) {
    scratch_folder_ = std::filesystem::temp_directory_path(ignored);
  }
  abi_.scratch_folder = scratch_folder_.c_str();
  abi_.size = sizeof(abi_);
  abi_.self = this;
  abi_.version = VOXLOOM_VERSION;
  abi_.log = [](void* self, uint32_t level, const char* message) noexcept {
    static_cast<Services*>(self)->log(level, message);
  };
  abi_.thread_count = [](void* self) {
    return static_cast<uint32_t>(static_cast<Services*>(self)->thread_count());
  };
  abi_.parallel_for = [](void* self, int64_t count, vx_task task, void* data) noexcept {
    static_cast<Services*>(self)->threading_.parallel_for(count, task, data);
  };
  abi_.extension = [](void*, const char*) -> const void* { return nullptr; };
}

void Services::log(uint32_t level, const std::string& message) {
  {
    const std::lock_guard lock(messages_mutex_);
    if (level == VX_LOG_WARNING) {
      if (warned_.size() >= 1000) {
        warned_.clear();
      }
      if (!warned_.insert(message).second) {
        return;
      }
    }
    messages_.emplace_back(level, message);
  }
  flush_log();
}

void Services::flush_log() {
  if (ForkSafeMutex::any_held_by_this_thread()) {
    return;
  }
  for (const auto& [level, message] : take_messages()) {
    const std::lock_guard lock(delivering_.get());
    try {
      log_(level, message);
    } catch (...) {  // NOLINT(bugprone-empty-catch): a plugin may be our caller.
    }
  }
}

Services::Messages Services::take_messages() {
  const std::lock_guard lock(messages_mutex_);
  return std::exchange(messages_, {});
}

}  // namespace voxloom::host
