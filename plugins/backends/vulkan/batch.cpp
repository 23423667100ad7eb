#include "batch.hpp"

#include <algorithm>

#include "source.hpp"

namespace vulkan {
namespace {

constexpr uint64_t page_bytes = 64 << 10;
/// The largest alignment that a device may ask of a uniform buffer.
constexpr uint64_t block_alignment = 256;
constexpr VkPipelineStageFlags working_stages =
    VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
constexpr VkAccessFlags writes = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
constexpr const char* action = "record commands";

}  // namespace

// A block may start anywhere in the page, and its descriptor always spans the largest block.
Batch::Page::Page(const vx_device& device)
    : buffer(device, vx_buffer::Use::arguments, page_bytes + most_argument_bytes) {
  const Api& api = device.api;
  const VkDescriptorPoolSize size{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, 1};
  pool = device.create(action, api.vkCreateDescriptorPool, api.vkDestroyDescriptorPool,
                       {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                        .maxSets = 1,
                        .poolSizeCount = 1,
                        .pPoolSizes = &size});
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = pool.get(),
                                         .descriptorSetCount = 1,
                                         .pSetLayouts = &device.set_layout()};
  check(api.vkAllocateDescriptorSets(device.handle(), &info, &set), action);
  const VkDescriptorBufferInfo range{buffer.handle(), 0, most_argument_bytes};
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = set,
                                   .descriptorCount = 1,
                                   .descriptorType = size.type,
                                   .pBufferInfo = &range};
  api.vkUpdateDescriptorSets(device.handle(), 1, &write, 0, nullptr);
}

Batch::Batch(const vx_device& device) : device_(device) {
  const Api& api = device.api;
  clock_ = device.create(action, api.vkCreateQueryPool, api.vkDestroyQueryPool,
                         {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                          .queryType = VK_QUERY_TYPE_TIMESTAMP,
                          .queryCount = 1});
  pool_ = device.create(action, api.vkCreateCommandPool, api.vkDestroyCommandPool,
                        {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                         .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                         .queueFamilyIndex = *device.adapter.family});
  const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                         .commandPool = pool_.get(),
                                         .commandBufferCount = 1};
  check(api.vkAllocateCommandBuffers(device.handle(), &info, &commands_), action);
}

void Batch::begin() {
  const Api& api = device_.api;
  check(api.vkResetCommandPool(device_.handle(), pool_.get(), 0), action);
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(api.vkBeginCommandBuffer(commands_, &info), action);
  api.vkCmdResetQueryPool(commands_, clock_.get(), 0, 1);
  command_count_ = 0;
  argument_bytes_ = 0;
}

void Batch::barrier(VkPipelineStageFlags stages, VkAccessFlags access) {
  const VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, writes, access};
  device_.api.vkCmdPipelineBarrier(commands_, working_stages, stages, 0, 1, &memory, 0, nullptr, 0,
                                   nullptr);
}

// The first command needs the barrier too, for the batches before this one.
VkCommandBuffer Batch::next_command() {
  barrier(working_stages, writes | VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT);
  ++command_count_;
  return commands_;
}

void Batch::bind_arguments(std::span<const std::byte> block) {
  const uint64_t index = argument_bytes_ / page_bytes;
  const auto offset = static_cast<uint32_t>(argument_bytes_ % page_bytes);
  const Page& page = index < pages_.size() ? pages_[index] : pages_.emplace_back(device_);
  std::ranges::copy(block, page.buffer.data() + offset);
  argument_bytes_ += (block.size() + block_alignment - 1) / block_alignment * block_alignment;
  device_.api.vkCmdBindDescriptorSets(commands_, VK_PIPELINE_BIND_POINT_COMPUTE,
                                      device_.pipeline_layout(), 0, 1, &page.set, 1, &offset);
}

VkCommandBuffer Batch::end() {
  barrier(VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT);
  device_.api.vkCmdWriteTimestamp(commands_, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, clock_.get(), 0);
  check(device_.api.vkEndCommandBuffer(commands_), action);
  return commands_;
}

uint64_t Batch::nanoseconds() const {
  uint64_t ticks = 0;
  check(device_.api.vkGetQueryPoolResults(device_.handle(), clock_.get(), 0, 1, sizeof(ticks),
                                          &ticks, sizeof(ticks),
                                          VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
        "read the device's clock");
  // Some clocks count from 1970, which is more digits than a double has.
  return static_cast<uint64_t>(static_cast<long double>(ticks) *
                               device_.adapter.limits().timestampPeriod);
}

}  // namespace vulkan
