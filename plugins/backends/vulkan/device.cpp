#include "device.hpp"

#include <algorithm>
#include <array>

#include "source.hpp"

namespace {

/// As many as the host uses. Each one costs time when the device opens.
constexpr uint32_t most_queues = 4;

uint32_t queue_count(const vulkan::Adapter& adapter) {
  return std::min(most_queues, adapter.families[*adapter.family].queueCount);
}

/// Robust buffer access stays off, because it costs a check at every load.
VkDevice open(const vulkan::Adapter& adapter) {
  VkPhysicalDeviceVulkan12Features features_12{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
      .storageBuffer8BitAccess = VK_TRUE,
      .timelineSemaphore = VK_TRUE,
      .bufferDeviceAddress = VK_TRUE};
  const VkPhysicalDeviceVulkan11Features features_11{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
      .pNext = &features_12,
      .storageBuffer16BitAccess = VK_TRUE};
  const VkPhysicalDeviceFeatures features{.shaderFloat64 = adapter.features.shaderFloat64,
                                          .shaderInt64 = VK_TRUE};
  std::array<float, most_queues> priorities{};
  priorities.fill(0.5F);
  const VkDeviceQueueCreateInfo queues{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                       .queueFamilyIndex = *adapter.family,
                                       .queueCount = queue_count(adapter),
                                       .pQueuePriorities = priorities.data()};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features_11,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queues,
                                .pEnabledFeatures = &features};
  VkDevice device = VK_NULL_HANDLE;
  vulkan::check(adapter.api.vkCreateDevice(adapter.handle, &info, nullptr, &device),
                "open the device");
  return device;
}

}  // namespace

vx_device::vx_device(const vulkan::Adapter& its_adapter)
    : adapter(its_adapter),
      api(adapter.api),
      handle_(open(adapter), Close{api.vkDestroyDevice}),
      queues_(queue_count(adapter)) {
  for (uint32_t index = 0; index < queues_.size(); ++index) {
    api.vkGetDeviceQueue(handle(), *adapter.family, index, &queues_[index].handle);
  }
  const VkDescriptorSetLayoutBinding binding{
      .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC,
      .descriptorCount = 1,
      .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT};
  set_layout_ =
      create("open the device", api.vkCreateDescriptorSetLayout, api.vkDestroyDescriptorSetLayout,
             {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
              .bindingCount = 1,
              .pBindings = &binding});
  const VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0, push_bytes()};
  pipeline_layout_ =
      create("open the device", api.vkCreatePipelineLayout, api.vkDestroyPipelineLayout,
             {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
              .setLayoutCount = 1,
              .pSetLayouts = &set_layout(),
              .pushConstantRangeCount = 1,
              .pPushConstantRanges = &range});
}

uint32_t vx_device::push_bytes() const {
  return std::min(adapter.limits().maxPushConstantsSize, vulkan::most_push_bytes);
}

vx_device::NativeQueue& vx_device::next_queue() {
  return queues_[queues_taken_++ % queues_.size()];
}

vulkan::Owned<VkPipeline> vx_device::new_pipeline(const char* action,
                                                  std::span<const uint32_t> spirv,
                                                  VkPipelineCache cache) const {
  const auto module = create(action, api.vkCreateShaderModule, api.vkDestroyShaderModule,
                             {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                              .codeSize = spirv.size_bytes(),
                              .pCode = spirv.data()});
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = module.get(),
                .pName = "main"},
      .layout = pipeline_layout()};
  VkPipeline pipeline = VK_NULL_HANDLE;
  vulkan::check(api.vkCreateComputePipelines(handle(), cache, 1, &info, nullptr, &pipeline),
                action);
  return {handle(), pipeline, api.vkDestroyPipeline};
}
