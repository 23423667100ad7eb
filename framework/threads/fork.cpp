#include "threads/fork.hpp"

#include <pthread.h>

namespace voxloom::host {
namespace {

// Holders of a ForkSafeMutex share the gate, and a fork takes it alone. It prefers the fork, which
// busy threads would otherwise starve.
constexpr pthread_rwlock_t open_gate = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
pthread_rwlock_t gate = open_gate;
thread_local int held = 0;
std::atomic<uint32_t> generation = 0;

// A plugin that starts a program while it loads forks with a mutex held, and must not wait for it.
void before_fork() {
  if (held == 0) {
    pthread_rwlock_wrlock(&gate);
  }
}

void in_parent() {
  if (held == 0) {
    pthread_rwlock_unlock(&gate);
  }
}

void in_child() {
  ++generation;
#ifdef VOXLOOM_THREAD_SANITIZER
  in_parent();  // It cannot see that the gate is set up anew, and would take it to be held.
#endif
  gate = open_gate;
  if (held > 0) {
    pthread_rwlock_rdlock(&gate);
  }
}

[[maybe_unused]] const int registered = pthread_atfork(before_fork, in_parent, in_child);

}  // namespace

uint32_t fork_generation() { return generation; }

void ForkSafeMutex::lock() {
  if (held++ == 0) {
    pthread_rwlock_rdlock(&gate);
  }
  mutex_.lock();
}

void ForkSafeMutex::unlock() {
  mutex_.unlock();
  if (--held == 0) {
    pthread_rwlock_unlock(&gate);
  }
}

bool ForkSafeMutex::any_held_by_this_thread() { return held > 0; }

}  // namespace voxloom::host
