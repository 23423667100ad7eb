// A shared library that is opened at run time, and never closed.
#pragma once

#include <dlfcn.h>

#include <voxloom/sdk/error.hpp>

namespace cuda {

struct Library {
  void* handle;
  /// Completes "it lacks some_function; ".
  const char* remedy;

  /// Converts to a pointer to any function.
  struct Symbol {
    void* address;
    template <class Function>
    operator Function*() const {
      return reinterpret_cast<Function*>(address);
    }
  };

  Symbol operator[](const char* name) const {
    void* address = dlsym(handle, name);
    if (address == nullptr) {
      throw vx::Error(VX_ERROR_UNSUPPORTED, vx::text("CUDA lacks ", name, "; ", remedy));
    }
    return {address};
  }
};

}  // namespace cuda
