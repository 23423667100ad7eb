#include "api.hpp"

namespace cuda {
namespace {

constexpr Status out_of_memory = 2;

Library open_driver() {
  void* handle = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) {
    throw vx::Error(VX_ERROR_UNSUPPORTED, vx::text("NVIDIA's driver is missing (", dlerror(),
                                                   "); install it if you have such a card"));
  }
  return {handle, "install NVIDIA's driver 470 or later"};
}

}  // namespace

const Api& api() {
  static const Api functions{open_driver()};
  return functions;
}

void check(Status status, std::string_view action) {
  if (status == 0) {
    return;
  }
  const char* name = nullptr;
  const char* text = nullptr;
  const bool known = api().error_name(status, &name) == 0 && api().error_text(status, &text) == 0;
  throw vx::Error(status == out_of_memory ? VX_ERROR_OUT_OF_MEMORY : VX_ERROR_DEVICE,
                  vx::text("CUDA could not ", action, ": ",
                           known ? vx::text(text, " (", name, ")") : vx::text("error ", status)));
}

}  // namespace cuda
