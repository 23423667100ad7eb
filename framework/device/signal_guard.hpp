// Keeps the program's signal handlers from drivers and their compilers, which install their own.
#pragma once

namespace voxloom::host {

/// When the last guard of the process ends, the handlers are as they were before the first.
class SignalGuard {
 public:
  SignalGuard();
  SignalGuard(const SignalGuard&) = delete;
  SignalGuard& operator=(const SignalGuard&) = delete;
  ~SignalGuard();
};

}  // namespace voxloom::host
