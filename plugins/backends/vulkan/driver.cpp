#include "driver.hpp"

#include <array>
#include <thread>

#include <voxloom/sdk/abi_struct.hpp>

#include "compiler.hpp"
#include "source.hpp"

namespace vulkan {
namespace {

void read_properties(Adapter& adapter) {
  adapter.properties_11 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES,
                           .pNext = &adapter.properties_12};
  adapter.properties_12 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES,
                           .pNext = adapter.has_version_13() ? &adapter.properties_13 : nullptr};
  adapter.properties_13 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES};
  VkPhysicalDeviceProperties2 chain{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                    .pNext = &adapter.properties_11};
  adapter.api.vkGetPhysicalDeviceProperties2(adapter.handle, &chain);
}

void read_features(Adapter& adapter) {
  adapter.features_11 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                         .pNext = &adapter.features_12};
  adapter.features_12 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                         .pNext = adapter.has_version_13() ? &adapter.features_13 : nullptr};
  adapter.features_13 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDeviceFeatures2 chain{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                  .pNext = &adapter.features_11};
  adapter.api.vkGetPhysicalDeviceFeatures2(adapter.handle, &chain);
  adapter.features = chain.features;
}

/// The queues of a family without graphics run side by side, and do not wait for the display.
std::optional<uint32_t> compute_family(const std::vector<VkQueueFamilyProperties>& families) {
  for (const VkQueueFlags unwanted : {VkQueueFlags{VK_QUEUE_GRAPHICS_BIT}, VkQueueFlags{0}}) {
    for (uint32_t index = 0; index < families.size(); ++index) {
      const VkQueueFlags flags = families[index].queueFlags & (VK_QUEUE_COMPUTE_BIT | unwanted);
      if (flags == VK_QUEUE_COMPUTE_BIT && families[index].timestampValidBits > 0) {
        return index;
      }
    }
  }
  return std::nullopt;
}

std::string vendor_name(uint32_t id) {
  switch (id) {
    case 0x1002: return "AMD";
    case 0x106b: return "Apple";
    case 0x10de: return "NVIDIA";
    case 0x13b5: return "Arm";
    case 0x5143: return "Qualcomm";
    case 0x8086: return "Intel";
    case VK_VENDOR_ID_MESA: return "Mesa";
    default: return vx::text("vendor 0x", std::hex, id);
  }
}

/// Only vendors' extensions tell. Without one, the count is that of a small GPU.
uint32_t compute_units(const Adapter& adapter) {
  const auto read = [&](auto properties) {
    VkPhysicalDeviceProperties2 chain{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                      .pNext = &properties};
    adapter.api.vkGetPhysicalDeviceProperties2(adapter.handle, &chain);
    return properties;
  };
  if (adapter.has_extension(VK_NV_SHADER_SM_BUILTINS_EXTENSION_NAME)) {
    return read(VkPhysicalDeviceShaderSMBuiltinsPropertiesNV{
                    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SM_BUILTINS_PROPERTIES_NV})
        .shaderSMCount;
  }
  if (adapter.has_extension(VK_AMD_SHADER_CORE_PROPERTIES_2_EXTENSION_NAME)) {
    return read(VkPhysicalDeviceShaderCoreProperties2AMD{
                    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_2_AMD})
        .activeComputeUnitCount;
  }
  const bool is_processor = adapter.core.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
  return is_processor ? std::max(1U, std::thread::hardware_concurrency()) : 16;
}

void describe(const Adapter& adapter, vx_device_info& info) {
  const VkPhysicalDeviceType type = adapter.core.deviceType;
  info.flags = (type != VK_PHYSICAL_DEVICE_TYPE_CPU ? VX_DEVICE_GPU : 0U) |
               (type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? VX_DEVICE_DISCRETE : 0U);
  info.name = adapter.core.deviceName;
  info.vendor = adapter.vendor.c_str();
  info.driver = adapter.driver.c_str();
  std::ranges::copy(adapter.properties_11.deviceUUID, info.uuid);
  for (const auto& heap : std::span(adapter.memory.memoryHeaps, adapter.memory.memoryHeapCount)) {
    if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0) {
      info.memory = std::max(info.memory, heap.size);
    }
  }
  info.largest_allocation =
      std::min({info.memory, adapter.properties_11.maxMemoryAllocationSize,
                adapter.has_version_13() ? adapter.properties_13.maxBufferSize : UINT64_MAX});
  info.shared_memory = adapter.limits().maxComputeSharedMemorySize;
  info.largest_group = std::min(adapter.limits().maxComputeWorkGroupInvocations,
                                adapter.limits().maxComputeWorkGroupSize[0]);
  info.compute_units = compute_units(adapter);
  info.features = adapter.features.shaderFloat64 ? VX_FEATURE_FLOAT64 : 0U;
}

/// What the dialect needs and the device lacks, or null.
const char* missing_feature(const Adapter& adapter) {
  const std::array<std::pair<bool, const char*>, 5> needs = {
      {{adapter.family.has_value(), "a compute queue with timestamps"},
       {adapter.features.shaderInt64, "64-bit integers"},
       {adapter.features_11.storageBuffer16BitAccess, "16-bit storage"},
       {adapter.features_12.storageBuffer8BitAccess, "8-bit storage"},
       {adapter.features_12.bufferDeviceAddress, "buffer device addresses"}}};
  for (const auto& [is_met, need] : needs) {
    if (!is_met) {
      return need;
    }
  }
  return nullptr;
}

}  // namespace

Adapter::Adapter(const Api& its_api, VkPhysicalDevice device)
    : api(its_api),
      handle(device),
      families(
          list_of<VkQueueFamilyProperties>(api.vkGetPhysicalDeviceQueueFamilyProperties, handle)),
      extensions(list_of<VkExtensionProperties>(api.vkEnumerateDeviceExtensionProperties, handle,
                                                nullptr)),
      family(compute_family(families)),
      info(vx::sized<vx_device_info>()) {
  api.vkGetPhysicalDeviceProperties(handle, &core);
  api.vkGetPhysicalDeviceMemoryProperties(handle, &memory);
  read_properties(*this);
  read_features(*this);
  vendor = vendor_name(core.vendorID);
  driver = vx::text(properties_12.driverName, " ", properties_12.driverInfo, ", ", compiler_name(),
                    ", prelude ", prelude_digest());
  describe(*this, info);
}

bool Adapter::has_extension(std::string_view name) const {
  return std::ranges::any_of(extensions,
                             [&](const auto& one) { return one.extensionName == name; });
}

}  // namespace vulkan

vx_driver::vx_driver(const vx_host* host) {
  std::string rejections;
  const auto reject = [&](const char* name, const char* missing) {
    const std::string rejection = vx::text(name, " lacks ", missing);
    host->log(host->self, VX_LOG_INFO, ("Vulkan: " + rejection).c_str());
    rejections += " (" + rejection + ")";
  };
  for (VkPhysicalDevice device :
       vulkan::list_of<VkPhysicalDevice>(api.vkEnumeratePhysicalDevices, api.instance())) {
    VkPhysicalDeviceProperties core{};
    api.vkGetPhysicalDeviceProperties(device, &core);
    if (core.apiVersion < VK_API_VERSION_1_2) {
      reject(core.deviceName, "Vulkan 1.2");
    } else if (const char* missing = vulkan::missing_feature(adapters.emplace_back(api, device))) {
      reject(core.deviceName, missing);
      adapters.pop_back();
    }
  }
  if (adapters.empty()) {
    throw vx::Error(
        VX_ERROR_UNSUPPORTED,
        vx::text("Vulkan has no usable device", rejections,
                 "; install your GPU's driver (Debian: mesa-vulkan-drivers, or NVIDIA's)"));
  }
}
