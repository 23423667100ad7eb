#include "plugin/isolation.hpp"

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <memory>

#include <dlfcn.h>
#include <ext/stdio_sync_filebuf.h>
#include <gnu/lib-names.h>
#include <link.h>

#include "diagnostics/errors.hpp"
#include "threads/fork.hpp"

namespace voxloom::host {
namespace {

constexpr const char* program = nullptr;
constexpr const char* cxx_library = "libstdc++.so.6";
/// itk::LightObject::Register, which whatever uses ITK has.
constexpr const char* itk_symbol = "_ZNK3itk11LightObject8RegisterEv";

/// Null unless the library is loaded already.
void* symbol_in(const char* library, const char* name) {
  const std::unique_ptr<void, int (*)(void*)> handle(dlopen(library, RTLD_LAZY | RTLD_NOLOAD),
                                                     dlclose);
  return handle ? dlsym(handle.get(), name) : nullptr;
}

std::string file_of(const void* address) {
  Dl_info info{};
  return dladdr(address, &info) != 0 ? info.dli_fname : "the program";
}

/// An isolated plugin calls the library's own allocator, and could not free what the rest of the
/// process allocates with another.
void require_usual_allocator(const char* library, const char* name, const std::string& conflict) {
  void* used = symbol_in(program, name);
  void* usual = symbol_in(library, name);
  Dl_info info{};
  void* entry = nullptr;
  // A program at a fixed address has a stub for each function whose address it takes.
  const bool is_stub = dladdr1(used, &info, &entry, RTLD_DL_SYMENT) != 0 && entry != nullptr &&
                       static_cast<const ElfW(Sym)*>(entry)->st_shndx == SHN_UNDEF;
  if (used != nullptr && used != usual && !is_stub) {
    fail(Kind::plugin,
         "{}, and the two cannot be kept apart under the sanitizer or allocator in {}; build "
         "Voxloom with the program's ITK",
         conflict, file_of(used));
  }
}

/// A program that names std::cerr has a copy of its own, and the library's is never constructed.
/// That is the one that an isolated plugin writes to.
void construct_shadowed_streams() {
  static ForkSafeMutex mutex;
  static bool constructed = false;
  const std::lock_guard lock(mutex);
  if (std::exchange(constructed, true)) {
    return;
  }
  const auto construct = [](const char* name, const std::ostream& used, FILE* file) {
    if (void* shadowed = symbol_in(cxx_library, name); shadowed != nullptr && shadowed != &used) {
      new (shadowed) std::ostream(new __gnu_cxx::stdio_sync_filebuf<char>(file));
    }
  };
  construct("_ZSt4cout", std::cout, stdout);
  construct("_ZSt4cerr", std::cerr, stderr);
  construct("_ZSt4clog", std::clog, stderr);
}

}  // namespace

bool prepare_isolation(const std::vector<std::string>& needed_libraries) {
  const auto own = std::ranges::find_if(
      needed_libraries, [](const std::string& name) { return name.starts_with("libITKCommon"); });
  if (own == needed_libraries.end()) {
    return false;
  }
  const void* other = symbol_in(program, itk_symbol);
  if (other == nullptr || other == symbol_in(own->c_str(), itk_symbol)) {
    return false;
  }
  const std::string conflict =
      fmt::format("it links {} while the program has the ITK in {}", *own, file_of(other));
  require_usual_allocator(LIBC_SO, "malloc", conflict);
  require_usual_allocator(cxx_library, "_Znwm", conflict);
  if (const char* path = std::getenv("ITK_AUTOLOAD_PATH"); path != nullptr && *path != '\0') {
    fail(Kind::plugin,
         "{}, and both would load the factories in ITK_AUTOLOAD_PATH; unset it, or build Voxloom "
         "with the program's ITK",
         conflict);
  }
  construct_shadowed_streams();
  return true;
}

}  // namespace voxloom::host
