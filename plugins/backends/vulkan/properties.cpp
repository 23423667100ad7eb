#include "properties.hpp"

#include <array>

#include "properties/flag_names.hpp"

namespace vulkan {
namespace {

std::string version_text(uint32_t version) {
  return vx::text(VK_API_VERSION_MAJOR(version), ".", VK_API_VERSION_MINOR(version), ".",
                  VK_API_VERSION_PATCH(version));
}

void report_extensions(const std::vector<VkExtensionProperties>& extensions,
                       const Section& section) {
  for (const VkExtensionProperties& extension : extensions) {
    section.add(extension.extensionName, vx::text("revision ", extension.specVersion));
  }
}

void report_instance(const Api& api, const Section& section) {
  uint32_t version = 0;
  api.vkEnumerateInstanceVersion(&version);
  section.add("instanceVersion", version_text(version));
  for (const auto& layer : list_of<VkLayerProperties>(api.vkEnumerateInstanceLayerProperties)) {
    section.add(layer.layerName, layer.description);
  }
  report_extensions(
      list_of<VkExtensionProperties>(api.vkEnumerateInstanceExtensionProperties, nullptr), section);
}

void report_identity(const Adapter& adapter, const Section& section) {
  constexpr std::array types = {"other", "integrated GPU", "discrete GPU", "virtual GPU", "CPU"};
  const VkPhysicalDeviceProperties& core = adapter.core;
  const VkConformanceVersion& conformance = adapter.properties_12.conformanceVersion;
  section.add("deviceName", core.deviceName);
  section.add("deviceType", types[core.deviceType < types.size() ? core.deviceType : 0]);
  section.add("apiVersion", version_text(core.apiVersion));
  section.add("vendorID", vx::text("0x", std::hex, core.vendorID));
  section.add("deviceID", vx::text("0x", std::hex, core.deviceID));
  section.add("deviceUUID", adapter.properties_11.deviceUUID);
  section.add("driverID", adapter.properties_12.driverID);
  section.add("driverName", adapter.properties_12.driverName);
  section.add("driverInfo", adapter.properties_12.driverInfo);
  section.add("driverVersion", core.driverVersion);
  section.add("driverUUID", adapter.properties_11.driverUUID);
  section.add("pipelineCacheUUID", core.pipelineCacheUUID);
  section.add("conformanceVersion", vx::text(+conformance.major, ".", +conformance.minor, ".",
                                             +conformance.subminor, ".", +conformance.patch));
}

void report_memory(const VkPhysicalDeviceMemoryProperties& memory, const Section& section) {
  for (uint32_t index = 0; index < memory.memoryHeapCount; ++index) {
    const VkMemoryHeap& heap = memory.memoryHeaps[index];
    section.add(vx::text("heap ", index),
                vx::text(heap.size, " bytes, ",
                         ::properties::flag_names(heap.flags, {"device-local", "multi-instance"})));
  }
  for (uint32_t index = 0; index < memory.memoryTypeCount; ++index) {
    const VkMemoryType& type = memory.memoryTypes[index];
    const std::string flags = ::properties::flag_names(
        type.propertyFlags, {"device-local", "host-visible", "host-coherent", "host-cached",
                             "lazily allocated", "protected"});
    section.add(vx::text("type ", index), vx::text("heap ", type.heapIndex, ", ", flags));
  }
}

void report_queues(const Adapter& adapter, const Section& section) {
  for (uint32_t index = 0; index < adapter.families.size(); ++index) {
    const VkQueueFamilyProperties& family = adapter.families[index];
    const std::string flags = ::properties::flag_names(
        family.queueFlags, {"graphics", "compute", "transfer", "sparse binding", "protected",
                            "video decode", "video encode"});
    section.add(vx::text("family ", index), vx::text("count ", family.queueCount, ", ", flags, ", ",
                                                     family.timestampValidBits, "-bit timestamps"));
  }
  section.add("family in use", *adapter.family);
}

}  // namespace

void report_properties(const Adapter& adapter, const vx_property_sink* sink) {
  report_instance(adapter.api, {sink, "platform"});
  report_identity(adapter, {sink, "device"});
  report_limits(adapter, {sink, "limits"});
  report_features(adapter, {sink, "features"});
  report_memory(adapter.memory, {sink, "memory"});
  report_queues(adapter, {sink, "queues"});
  report_extensions(adapter.extensions, {sink, "extensions"});
}

}  // namespace vulkan
