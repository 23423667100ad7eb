// Turns Ctrl-C into a request to stop. Python only notes a signal, and acts on it after the call.
#pragma once

#include <stop_token>

namespace python {

/// Made and ended with the GIL. It watches on the main thread alone, where Python runs its
/// handlers, and passes each signal on to Python.
class Interrupt {
 public:
  Interrupt();
  Interrupt(const Interrupt&) = delete;
  Interrupt& operator=(const Interrupt&) = delete;
  ~Interrupt();

  [[nodiscard]] std::stop_token token() const { return source_.get_token(); }

 private:
  std::stop_source source_{std::nostopstate};
  bool outermost_ = false;
};

}  // namespace python
