// The versions of Voxloom, of what it was built with, and of what it finds at run time.
#include <dlfcn.h>
#include <link.h>

#include "env/sections.hpp"

// BuildFacts.cmake writes these.
extern "C" const char voxloom_commit[], voxloom_build_type[], voxloom_c_compiler[],
    voxloom_cxx_compiler[], voxloom_packages[];

namespace cli {
namespace {

namespace fs = std::filesystem;

void* open_loader(const char* name) {
  void* library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
  if (library == nullptr) {
    throw std::runtime_error(fmt::format("absent ({})", dlerror()));
  }
  return library;
}

std::string file_of(void* library) {
  link_map* map = nullptr;
  return dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&map)) == 0 ? map->l_name : "";
}

/// Through the extension cl_loader_info.
Json opencl_loader(const Announce&) {
  constexpr unsigned version = 2;
  constexpr unsigned name = 3;
  void* library = open_loader("libOpenCL.so.1");
  const auto find =
      reinterpret_cast<void* (*)(const char*)>(dlsym(library, "clGetExtensionFunctionAddress"));
  const auto ask = reinterpret_cast<int (*)(unsigned, size_t, void*, size_t*)>(
      find != nullptr ? find("clGetICDLoaderInfoOCLICD") : nullptr);
  std::string text;
  for (const unsigned fact : {name, version}) {
    std::array<char, 256> answer{};
    if (ask != nullptr && ask(fact, answer.size() - 1, answer.data(), nullptr) == 0) {
      text += fmt::format("{} ", answer.data());
    }
  }
  return fmt::format("{}({})", text, file_of(library));
}

Json vulkan_loader(const Announce&) {
  void* library = open_loader("libvulkan.so.1");
  uint32_t version = 1U << 22;  // Only 1.0 lacks the function.
  if (void* ask = dlsym(library, "vkEnumerateInstanceVersion")) {
    reinterpret_cast<int (*)(uint32_t*)>(ask)(&version);
  }
  return fmt::format("{}.{}.{} ({})", version >> 22 & 127, version >> 12 & 1023, version & 4095,
                     file_of(library));
}

}  // namespace

Json build_section() {
  std::error_code ignored;
  return {{"version", voxloom::version()},
          {"commit", *voxloom_commit != '\0' ? Json(+voxloom_commit) : Json()},
          {"build_type", +voxloom_build_type},
          {"c_compiler", +voxloom_c_compiler},
          {"c++_compiler", +voxloom_cxx_compiler},
          {"command", fs::read_symlink("/proc/self/exe", ignored).string()}};
}

Words loaded_libraries() {
  Words paths;
  dl_iterate_phdr(
      [](dl_phdr_info* library, size_t, void* list) {
        static_cast<Words*>(list)->emplace_back(library->dlpi_name);
        return 0;
      },
      &paths);
  Words names;
  for (const std::string& path : paths) {
    std::error_code ignored;
    const std::string name = fs::canonical(path, ignored).filename();
    // One of ITK's many stands for them all.
    const bool of_itk = name.starts_with("libITK") || name.starts_with("libitk");
    if (name.starts_with("lib") && (!of_itk || name.starts_with("libITKCommon"))) {
      names.push_back(name);
    }
  }
  return names;
}

Json libraries_section(const std::set<std::string>& loaded, double timeout_seconds) {
  const auto asked = [&](const auto& probe) {
    const Answer answer = ask_child(timeout_seconds, probe);
    return answer.failure.empty() ? answer.value : Json(answer.failure);
  };
  Json built_with = {{"ITK", "absent, so its formats and operations are too"}};
  std::istringstream packages(voxloom_packages);
  for (std::string name, version; packages >> name >> version;) {
    built_with[name] = version;
  }
  return {{"OpenCL loader", asked(opencl_loader)},
          {"Vulkan loader", asked(vulkan_loader)},
          {"loaded", loaded},
          {"built_with", built_with}};
}

}  // namespace cli
