#include "threads/exit_guard.hpp"

#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <new>

#include <dlfcn.h>

#include "threads/fork.hpp"

namespace voxloom::host {
namespace {

void end_child(int status, void* registered_in) {
  const std::unique_ptr<uint32_t> generation(static_cast<uint32_t*>(registered_in));
  if (*generation != fork_generation()) {
    std::cout.flush();
    std::clog.flush();
    std::fflush(nullptr);
    std::_Exit(status);
  }
}

/// Unlike atexit, on_exit would keep the address of a handler whose library has been unloaded.
void keep_library_loaded() {
  if (Dl_info library{}; dladdr(reinterpret_cast<void*>(end_child), &library) != 0) {
    dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  }
}

}  // namespace

ExitGuard::~ExitGuard() {
  if (!needed_) {
    return;
  }
  keep_library_loaded();
  if (auto* generation = new (std::nothrow) uint32_t(fork_generation())) {
    on_exit(end_child, generation);
  }
}

}  // namespace voxloom::host
