#include "device/driver.hpp"

#include <algorithm>
#include <map>

#include "device/signal_guard.hpp"
#include "plugin/sink.hpp"
#include "threads/exit_guard.hpp"

namespace voxloom::host {
namespace {

// A driver's state belongs to the process, whichever context started it. What follows is never
// destroyed, because a static context may use it during exit.
ForkSafeMutex starts_mutex;
/// The fork generation in which each backend first began to start.
auto* const starts = new std::map<std::string, uint32_t>();
/// Some drivers report no device to a thread that asks while another is starting them.
auto* const starting = new PerProcess<std::mutex>();

void note_start(const std::string& backend) {
  const std::lock_guard lock(starts_mutex);
  starts->try_emplace(backend, fork_generation());
}

}  // namespace

Names inherited_backends() {
  const std::lock_guard lock(starts_mutex);
  Names names;
  for (const auto& [name, generation] : *starts) {
    if (generation != fork_generation()) {
      names.push_back(name);
    }
  }
  return names;
}

bool is_inherited(const std::string& backend) {
  return std::ranges::count(inherited_backends(), backend) > 0;
}

std::string fork_complaint(const std::string& backend) {
  return fmt::format(
      "the parent process started {} before a fork, which drivers do not survive; use the device "
      "'cpu' and images in host memory here, fork before any device is used or listed, or spawn "
      "a new process instead",
      backend);
}

Driver::Driver(const vx_backend& backend, std::shared_ptr<Services> services)
    : backend_(backend), services_(std::move(services)) {
  std::unique_lock<std::mutex> lock;
  if (!native()) {
    note_start(backend_.name);
    lock = std::unique_lock(starting->get());
  }
  const SignalGuard guard;
  const ExitGuard exit_guard(!native());
  Sink sink(*services_, "");
  sink.check(backend_.start(services_->abi(), &handle_, sink.abi()));
}

Driver::~Driver() {
  if (!inherited()) {
    backend_.stop(handle_);
  }
}

}  // namespace voxloom::host
