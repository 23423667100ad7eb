#include "interrupt.hpp"

#include <cerrno>
#include <csignal>
#include <mutex>
#include <thread>

#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

namespace python {
namespace {

/// A handler may post to a semaphore, but not request a stop, so a thread does that.
struct Watcher {
  Watcher() {
    sem_init(&woken, 0, 0);
    std::thread([this] {
      while (true) {
        if (sem_wait(&woken) == 0) {
          const std::lock_guard lock(mutex);
          source.request_stop();
        }
      }
    }).detach();
  }

  void watch(const std::stop_source& next) {
    const std::lock_guard lock(mutex);
    source = next;
  }

  sem_t woken{};
  std::mutex mutex;
  std::stop_source source{std::nostopstate};
};

/// Never destroyed. A forked child starts its own.
Watcher* watcher = nullptr;
bool watching = false;
struct sigaction previous;

extern "C" void on_signal(int number, siginfo_t* info, void* context) {
  const int error = errno;
  if ((previous.sa_flags & SA_SIGINFO) != 0) {
    previous.sa_sigaction(number, info, context);
  } else {
    previous.sa_handler(number);
  }
  if (watcher != nullptr) {
    sem_post(&watcher->woken);
  }
  errno = error;
}

/// A Python step may have set another handler, which stays.
void stop_watching() {
  struct sigaction current{};
  sigaction(SIGINT, nullptr, &current);
  if (current.sa_sigaction == on_signal) {
    sigaction(SIGINT, &previous, nullptr);
  }
  watching = false;
}

[[maybe_unused]] const int registered = pthread_atfork(nullptr, nullptr, [] {
  stop_watching();
  watcher = nullptr;
});

}  // namespace

Interrupt::Interrupt() {
  if (gettid() != getpid()) {
    return;
  }
  if (watching) {
    source_ = watcher->source;  // A Python step is calling the library in its turn.
    return;
  }
  struct sigaction action{};
  sigaction(SIGINT, nullptr, &action);
  if (action.sa_handler == SIG_IGN || action.sa_handler == SIG_DFL) {
    return;
  }
  // A driver that another thread was starting may have put ours back.
  if (action.sa_sigaction != on_signal) {
    previous = action;
  }
  watcher = watcher != nullptr ? watcher : new Watcher();
  source_ = std::stop_source();
  watcher->watch(source_);
  action.sa_sigaction = on_signal;
  action.sa_flags |= SA_SIGINFO;
  sigaction(SIGINT, &action, nullptr);
  watching = outermost_ = true;
}

Interrupt::~Interrupt() {
  if (outermost_) {
    stop_watching();
  }
}

}  // namespace python
