#include "interrupt.hpp"

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>

#include <semaphore.h>

namespace cli {
namespace {

constexpr int seconds_to_stop = 3;

std::atomic<int> received = 0;
/// A handler may post to a semaphore, but not request a stop.
sem_t woken;

/// A terminal's signal comes twice, because the parent process passes it on too.
extern "C" void on_signal(int number) {
  if (int none = 0; received.compare_exchange_strong(none, number)) {
    sem_post(&woken);
  }
}

void handle_signals(void (*handler)(int)) {
  for (const int number : stop_signals) {
    if (!is_ignored(number)) {
      struct sigaction action{};
      action.sa_handler = handler;
      action.sa_flags = SA_RESTART;
      sigaction(number, &action, nullptr);
    }
  }
}

}  // namespace

bool is_ignored(int signal) {
  struct sigaction action{};
  sigaction(signal, nullptr, &action);
  return action.sa_handler == SIG_IGN;
}

Interrupt::Interrupt() {
  sem_init(&woken, 0, 0);
  watcher_ = std::thread([this] {
    while (sem_wait(&woken) != 0) {
    }
    stop_.request_stop();
    // No driver can stop a running kernel. Outputs appear whole, so ending the process is safe.
    timespec deadline{};
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += seconds_to_stop;
    int result = 0;
    while (received != 0 && (result = sem_timedwait(&woken, &deadline)) != 0 && errno == EINTR) {
    }
    if (result != 0) {
      pass_on();
    }
  });
  handle_signals(on_signal);
}

Interrupt::~Interrupt() {
  handle_signals(SIG_DFL);
  sem_post(&woken);
  watcher_.join();
}

void Interrupt::pass_on() {
  if (received != 0) {
    std::fflush(stdout);
    std::signal(received, SIG_DFL);
    std::raise(received);
  }
}

}  // namespace cli
