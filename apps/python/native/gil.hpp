// While it shuts down, Python ends a daemon thread that asks for the GIL by unwinding it. Through
// C++ frames that would abort the process, so such a thread sleeps until the end instead.
#pragma once

#include <cxxabi.h>
#include <unistd.h>

#include "bindings.hpp"

namespace python {

/// For a function of Python's C API that takes the GIL or may run Python code.
template <class Function, class... Arguments>
auto call_or_sleep(Function function, Arguments... arguments) {
  try {
    return function(arguments...);
  } catch (abi::__forced_unwind&) {
    while (true) {
      pause();
    }
  }
}

class HeldGil {
 public:
  HeldGil() = default;
  HeldGil(const HeldGil&) = delete;
  HeldGil& operator=(const HeldGil&) = delete;
  ~HeldGil() { PyGILState_Release(state_); }

 private:
  PyGILState_STATE state_ = call_or_sleep(PyGILState_Ensure);
};

}  // namespace python
