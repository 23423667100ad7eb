// An instance and its physical devices.
#pragma once

#include <deque>
#include <optional>

#include <voxloom/abi/backend.h>

#include "api.hpp"

namespace vulkan {

/// A device of version 1.2 or later, before it is opened. Its members point to each other, so it
/// stays where it is.
struct Adapter {
  Adapter(const Api& its_api, VkPhysicalDevice device);
  Adapter(const Adapter&) = delete;
  Adapter& operator=(const Adapter&) = delete;

  [[nodiscard]] const VkPhysicalDeviceLimits& limits() const { return core.limits; }
  [[nodiscard]] bool has_version_13() const { return core.apiVersion >= VK_API_VERSION_1_3; }
  [[nodiscard]] bool has_extension(std::string_view name) const;
  /// lavapipe divides exactly, does not fuse multiply-adds, and cuts long loops short.
  [[nodiscard]] bool is_lavapipe() const {
    return properties_12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE;
  }

  const Api& api;
  VkPhysicalDevice handle;
  VkPhysicalDeviceProperties core{};
  VkPhysicalDeviceVulkan11Properties properties_11{};
  VkPhysicalDeviceVulkan12Properties properties_12{};
  VkPhysicalDeviceVulkan13Properties properties_13{};
  VkPhysicalDeviceFeatures features{};
  VkPhysicalDeviceVulkan11Features features_11{};
  VkPhysicalDeviceVulkan12Features features_12{};
  VkPhysicalDeviceVulkan13Features features_13{};
  VkPhysicalDeviceMemoryProperties memory{};
  std::vector<VkQueueFamilyProperties> families;
  std::vector<VkExtensionProperties> extensions;
  /// The queue family that the backend uses, if any will do.
  std::optional<uint32_t> family;
  std::string vendor;
  std::string driver;
  vx_device_info info;
};

}  // namespace vulkan

struct vx_driver {
  /// Throws if there is no usable device.
  explicit vx_driver(const vx_host* host);

  vulkan::Api api;
  std::deque<vulkan::Adapter> adapters;
};
