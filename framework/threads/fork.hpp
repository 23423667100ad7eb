// What keeps the host usable in a forked child, in which every thread but one has vanished.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>

namespace voxloom::host {

/// 0 in the process that loaded the library, and one more in each forked child than in its parent.
uint32_t fork_generation();

/// Guards state that a child goes on to use: a fork waits until no thread holds one. So a holder
/// must not call a driver or the embedding program, nor wait for anything but another of these.
class ForkSafeMutex {
 public:
  void lock();
  void unlock();

  static bool any_held_by_this_thread();

 private:
  std::mutex mutex_;
};

/// An object that each process makes for itself. A child neither uses nor destroys its parent's,
/// which a vanished thread may have held or left half changed.
template <class T>
class PerProcess {
 public:
  PerProcess() = default;
  PerProcess(const PerProcess&) = delete;
  PerProcess& operator=(const PerProcess&) = delete;
  ~PerProcess() {
    if (const Slot* slot = slot_; is_current(slot)) {
      delete slot;
    }
  }

  /// The first call in a process makes the object from `arguments`.
  template <class... Arguments>
  T& get(const Arguments&... arguments) {
    Slot* slot = slot_;
    if (!is_current(slot)) {
      std::unique_ptr<Slot> fresh(new Slot{fork_generation(), T(arguments...)});
      if (slot_.compare_exchange_strong(slot, fresh.get())) {
        slot = fresh.release();
      }
    }
    return slot->value;
  }

 private:
  struct Slot {
    uint32_t generation;
    T value;
  };

  static bool is_current(const Slot* slot) {
    return slot != nullptr && slot->generation == fork_generation();
  }

  std::atomic<Slot*> slot_ = nullptr;
};

}  // namespace voxloom::host
