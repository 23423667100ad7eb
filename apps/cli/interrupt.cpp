#include "interrupt.hpp"

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>

#include <semaphore.h>

namespace cli {
namespace {

constexpr std::array signals = {SIGINT, SIGTERM, SIGHUP};

constexpr int seconds_to_stop = 3;

std::atomic<int> received = 0;
/// A handler may post to a semaphore, but not request a stop.
sem_t woken;

extern "C" void on_signal(int number) {
  received = number;
  sem_post(&woken);
}

void handle_signals(void (*handler)(int)) {
  for (const int number : signals) {
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_IGN) {  // As under nohup.
      action.sa_handler = handler;
      action.sa_flags = SA_RESTART | SA_RESETHAND;
      sigaction(number, &action, nullptr);
    }
  }
}

}  // namespace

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
