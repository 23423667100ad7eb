#include "device/signal_guard.hpp"

#include <array>
#include <csignal>
#include <mutex>

namespace voxloom::host {
namespace {

constexpr std::array guarded = {SIGHUP,  SIGINT,  SIGQUIT, SIGILL,  SIGTRAP, SIGABRT,
                                SIGBUS,  SIGFPE,  SIGUSR1, SIGSEGV, SIGUSR2, SIGPIPE,
                                SIGTERM, SIGXCPU, SIGXFSZ, SIGSYS};

std::mutex mutex;
int guards = 0;
std::array<struct sigaction, guarded.size()> saved;

}  // namespace

SignalGuard::SignalGuard() {
  const std::lock_guard lock(mutex);
  if (guards++ == 0) {
    for (size_t index = 0; index < guarded.size(); ++index) {
      sigaction(guarded[index], nullptr, &saved[index]);
    }
  }
}

SignalGuard::~SignalGuard() {
  const std::lock_guard lock(mutex);
  if (--guards == 0) {
    for (size_t index = 0; index < guarded.size(); ++index) {
      sigaction(guarded[index], &saved[index], nullptr);
    }
  }
}

}  // namespace voxloom::host
