#include "api.hpp"

#include <dlfcn.h>

namespace vulkan {
namespace {

PFN_vkGetInstanceProcAddr open_loader() {
  // Never closed, because drivers leave threads and exit handlers behind.
  void* library = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
  void* function = library != nullptr ? dlsym(library, "vkGetInstanceProcAddr") : nullptr;
  if (function == nullptr) {
    throw vx::Error(VX_ERROR_UNSUPPORTED,
                    vx::text("the Vulkan loader is missing (", dlerror(),
                             "); install it (Debian: libvulkan1) and your GPU's driver"));
  }
  return reinterpret_cast<PFN_vkGetInstanceProcAddr>(function);
}

}  // namespace

std::string result_name(VkResult result) {
#define VULKAN_RESULT(name) \
  case name: return #name
  switch (result) {
    VULKAN_RESULT(VK_ERROR_OUT_OF_HOST_MEMORY);
    VULKAN_RESULT(VK_ERROR_OUT_OF_DEVICE_MEMORY);
    VULKAN_RESULT(VK_ERROR_INITIALIZATION_FAILED);
    VULKAN_RESULT(VK_ERROR_DEVICE_LOST);
    VULKAN_RESULT(VK_ERROR_MEMORY_MAP_FAILED);
    VULKAN_RESULT(VK_ERROR_LAYER_NOT_PRESENT);
    VULKAN_RESULT(VK_ERROR_FEATURE_NOT_PRESENT);
    VULKAN_RESULT(VK_ERROR_INCOMPATIBLE_DRIVER);
    VULKAN_RESULT(VK_ERROR_TOO_MANY_OBJECTS);
    VULKAN_RESULT(VK_ERROR_UNKNOWN);
    default: return vx::text("error ", static_cast<int>(result));
  }
#undef VULKAN_RESULT
}

void check(VkResult result, const char* action) {
  if (result >= VK_SUCCESS) {
    return;
  }
  const bool is_memory = result == VK_ERROR_OUT_OF_HOST_MEMORY ||
                         result == VK_ERROR_OUT_OF_DEVICE_MEMORY ||
                         result == VK_ERROR_TOO_MANY_OBJECTS;
  throw vx::Error(is_memory ? VX_ERROR_OUT_OF_MEMORY : VX_ERROR_DEVICE,
                  vx::text("Vulkan could not ", action, ": ", result_name(result)));
}

Api::Api() {
  const PFN_vkGetInstanceProcAddr find = open_loader();
#define VULKAN_FIND(name) name = reinterpret_cast<PFN_##name>(find(instance_, #name));
  VULKAN_GLOBAL_FUNCTIONS(VULKAN_FIND)
  uint32_t version = VK_API_VERSION_1_0;
  if (vkEnumerateInstanceVersion != nullptr) {
    vkEnumerateInstanceVersion(&version);
  }
  if (version < VK_API_VERSION_1_2) {
    throw vx::Error(VX_ERROR_UNSUPPORTED, "the Vulkan loader is too old; install 1.2 or later");
  }
  // Asking for 1.3 only lets devices report its properties; 1.2 is all that they must have.
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pEngineName = "Voxloom",
                                      .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application};
  const VkResult result = vkCreateInstance(&info, nullptr, &instance_);
  if (result != VK_SUCCESS) {
    throw vx::Error(VX_ERROR_UNSUPPORTED,
                    vx::text("no Vulkan driver starts (", result_name(result),
                             "); install your GPU's (Debian: mesa-vulkan-drivers, or NVIDIA's)"));
  }
  VULKAN_INSTANCE_FUNCTIONS(VULKAN_FIND)
#undef VULKAN_FIND
}

Api::~Api() { vkDestroyInstance(instance_, nullptr); }

}  // namespace vulkan
