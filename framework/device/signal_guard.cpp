#include "device/signal_guard.hpp"

#include <array>
#include <csignal>
#include <utility>

#include <pthread.h>

#include "threads/fork.hpp"

namespace voxloom::host {
namespace {

constexpr std::array guarded = {SIGHUP,  SIGINT,  SIGQUIT, SIGILL,  SIGTRAP, SIGABRT,
                                SIGBUS,  SIGFPE,  SIGUSR1, SIGSEGV, SIGUSR2, SIGPIPE,
                                SIGTERM, SIGXCPU, SIGXFSZ, SIGSYS};

ForkSafeMutex mutex;
int guards = 0;
thread_local int own_guards = 0;
std::array<struct sigaction, guarded.size()> saved;

void restore() {
  for (size_t index = 0; index < guarded.size(); ++index) {
    sigaction(guarded[index], &saved[index], nullptr);
  }
}

/// The guards of the threads that a fork leaves behind never end.
void in_child() {
  if (std::exchange(guards, own_guards) > 0 && own_guards == 0) {
    restore();
  }
}

[[maybe_unused]] const int registered = pthread_atfork(nullptr, nullptr, in_child);

}  // namespace

SignalGuard::SignalGuard() {
  const std::lock_guard lock(mutex);
  ++own_guards;
  if (guards++ == 0) {
    for (size_t index = 0; index < guarded.size(); ++index) {
      sigaction(guarded[index], nullptr, &saved[index]);
    }
  }
}

SignalGuard::~SignalGuard() {
  const std::lock_guard lock(mutex);
  --own_guards;
  if (--guards == 0) {
    restore();
  }
}

}  // namespace voxloom::host
