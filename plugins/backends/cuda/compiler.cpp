#include "compiler.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <vector>

#include "library.hpp"

namespace cuda {
namespace {

using Unit = struct OpaqueUnit*;

struct Nvrtc {
  Library library;
  int (*version)(int*, int*) = library["nvrtcVersion"];
  const char* (*error_text)(int) = library["nvrtcGetErrorString"];
  int (*architecture_count)(int*) = library["nvrtcGetNumSupportedArchs"];
  int (*architectures)(int*) = library["nvrtcGetSupportedArchs"];
  int (*create)(Unit*, const char*, const char*, int, const char* const*,
                const char* const*) = library["nvrtcCreateProgram"];
  int (*destroy)(Unit*) = library["nvrtcDestroyProgram"];
  int (*compile)(Unit, int, const char* const*) = library["nvrtcCompileProgram"];
  int (*log_size)(Unit, size_t*) = library["nvrtcGetProgramLogSize"];
  int (*log)(Unit, char*) = library["nvrtcGetProgramLog"];
  int (*cubin_size)(Unit, size_t*) = library["nvrtcGetCUBINSize"];
  int (*cubin)(Unit, char*) = library["nvrtcGetCUBIN"];
  int (*ptx_size)(Unit, size_t*) = library["nvrtcGetPTXSize"];
  int (*ptx)(Unit, char*) = library["nvrtcGetPTX"];
};

std::vector<std::string> candidates() {
  if (const char* file = std::getenv("VOXLOOM_NVRTC"); file != nullptr && *file != '\0') {
    return {file};
  }
  std::vector<std::string> folders = {""};
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
    if (const char* root = std::getenv(variable); root != nullptr && *root == '/') {
      folders.push_back(vx::text(root, "/lib64/"));
    }
  }
  folders.emplace_back("/usr/local/cuda/lib64/");
  std::vector<std::string> files;
  for (const std::string& folder : folders) {
    for (const char* suffix : {".13", ".12", ".11.2", ""}) {
      files.push_back(vx::text(folder, "libnvrtc.so", suffix));
    }
  }
  return files;
}

Library open_nvrtc() {
  constexpr const char* remedy =
      "install the CUDA toolkit 11.2 or later, or set VOXLOOM_NVRTC to the path of a libnvrtc.so";
  for (const std::string& file : candidates()) {
    if (void* handle = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL)) {
      return {handle, remedy};
    }
  }
  throw vx::Error(VX_ERROR_UNSUPPORTED,
                  vx::text("NVRTC, CUDA's compiler, is missing (", dlerror(), "); ", remedy));
}

const Nvrtc& nvrtc() {
  static const Nvrtc functions{open_nvrtc()};
  return functions;
}

/// The newest that the compiler knows and the card runs, or 0.
int target_for(int architecture) {
  int count = 0;
  nvrtc().architecture_count(&count);
  std::vector<int> known(count + 1);
  nvrtc().architectures(known.data());
  std::erase_if(known, [&](int other) { return other > architecture; });
  return std::ranges::max(known);
}

std::string bytes_from(Unit unit, int (*measure)(Unit, size_t*), int (*fetch)(Unit, char*)) {
  size_t size = 0;
  measure(unit, &size);
  std::string bytes(size, '\0');
  fetch(unit, bytes.data());
  return bytes;
}

}  // namespace

std::string compiler_version() {
  int major = 0;
  int minor = 0;
  nvrtc().version(&major, &minor);
  return vx::text("NVRTC ", major, '.', minor);
}

std::string compile(const std::string& name, const std::string& text, int architecture) {
  const int target = target_for(architecture);
  if (target == 0) {
    throw vx::Error(
        VX_ERROR_DEVICE,
        vx::text(compiler_version(),
                 " is too new for this card; set VOXLOOM_NVRTC to an older one, or use OpenCL"));
  }
  const bool is_exact = target == architecture;
  const std::string choice = vx::text("--gpu-architecture=", is_exact ? "sm_" : "compute_", target);
  const std::array options = {choice.c_str(), "--std=c++17", "--fmad=false", "--disable-warnings"};
  Unit unit = nullptr;
  const std::unique_ptr<Unit, int (*)(Unit*)> owner(&unit, nvrtc().destroy);
  int status = nvrtc().create(&unit, text.c_str(), name.c_str(), 0, nullptr, nullptr);
  if (status == 0) {
    status = nvrtc().compile(unit, options.size(), options.data());
  }
  if (status != 0) {
    const std::string log = bytes_from(unit, nvrtc().log_size, nvrtc().log);
    throw vx::Error(VX_ERROR_DEVICE, vx::text("the kernel ", name, " does not compile for CUDA (",
                                              nvrtc().error_text(status), "):\n", log.c_str()));
  }
  return is_exact ? bytes_from(unit, nvrtc().cubin_size, nvrtc().cubin)
                  : bytes_from(unit, nvrtc().ptx_size, nvrtc().ptx);
}

}  // namespace cuda
