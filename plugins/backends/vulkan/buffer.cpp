#include "buffer.hpp"

#include <algorithm>

namespace {

using Use = vx_buffer::Use;

/// The flags that the memory must have, and those that it had better have too.
std::pair<VkMemoryPropertyFlags, VkMemoryPropertyFlags> flags_for(Use use) {
  constexpr VkMemoryPropertyFlags mapped =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  switch (use) {
    case Use::pinned: return {mapped, VK_MEMORY_PROPERTY_HOST_CACHED_BIT};
    case Use::arguments: return {mapped, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
    default: return {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0};
  }
}

/// Drivers list the plainer and faster of two types first.
std::optional<uint32_t> memory_type(const vulkan::Adapter& adapter, uint32_t allowed,
                                    VkMemoryPropertyFlags flags) {
  for (uint32_t index = 0; index < adapter.memory.memoryTypeCount; ++index) {
    if ((allowed >> index & 1) != 0 &&
        (adapter.memory.memoryTypes[index].propertyFlags & flags) == flags) {
      return index;
    }
  }
  return std::nullopt;
}

VkResult allocate(const vx_device& device, Use use, const VkMemoryRequirements& needs,
                  VkDeviceMemory* memory) {
  const VkMemoryAllocateFlagsInfo addressable{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                              .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  const auto attempt = [&](VkMemoryPropertyFlags flags) {
    const auto type = memory_type(device.adapter, needs.memoryTypeBits, flags);
    if (!type) {
      return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    }
    const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &addressable,
                                    needs.size, *type};
    return device.api.vkAllocateMemory(device.handle(), &info, nullptr, memory);
  };
  const auto [required, preferred] = flags_for(use);
  const VkResult result = attempt(required | preferred);
  return result == VK_SUCCESS || preferred == 0 ? result : attempt(required);
}

}  // namespace

vx_buffer::vx_buffer(const vx_device& device, Use use, uint64_t bytes) {
  const vulkan::Api& api = device.api;
  const std::string action = vx::text("allocate ", bytes, " bytes on ", device.adapter.info.name);
  const auto check = [&](VkResult result) { vulkan::check(result, action.c_str()); };
  if (bytes > device.adapter.info.largest_allocation) {
    check(VK_ERROR_OUT_OF_DEVICE_MEMORY);
  }
  const VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                   VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                   VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
                                   (use == Use::arguments ? VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT
                                                          : VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
  handle_ = device.create(action.c_str(), api.vkCreateBuffer, api.vkDestroyBuffer,
                          {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                           .size = std::max<uint64_t>(bytes, 1),
                           .usage = usage});
  VkMemoryRequirements needs{};
  api.vkGetBufferMemoryRequirements(device.handle(), handle(), &needs);
  VkDeviceMemory memory = VK_NULL_HANDLE;
  check(allocate(device, use, needs, &memory));
  memory_ = {device.handle(), memory, api.vkFreeMemory};
  check(api.vkBindBufferMemory(device.handle(), handle(), memory, 0));
  const VkBufferDeviceAddressInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                       .buffer = handle()};
  address_ = api.vkGetBufferDeviceAddress(device.handle(), &info);
  if (use != Use::device) {
    check(api.vkMapMemory(device.handle(), memory, 0, VK_WHOLE_SIZE, 0, &data_));
  }
}
