// An open device.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <span>

#include "driver.hpp"

struct vx_device {
 public:
  /// One of the driver's queues, which several of ours may have to share.
  struct NativeQueue {
    VkQueue handle = VK_NULL_HANDLE;
    std::mutex mutex;
  };

  explicit vx_device(const vulkan::Adapter& its_adapter);

  [[nodiscard]] VkDevice handle() const { return handle_.get(); }
  /// Every program has the same layout: push constants, and one uniform buffer for arguments that
  /// do not fit them.
  [[nodiscard]] VkPipelineLayout pipeline_layout() const { return pipeline_layout_.get(); }
  [[nodiscard]] const VkDescriptorSetLayout& set_layout() const { return set_layout_.get(); }
  [[nodiscard]] uint32_t push_bytes() const;
  /// Hands out the driver's queues in turn.
  NativeQueue& next_queue();
  /// `cache` may be null.
  [[nodiscard]] vulkan::Owned<VkPipeline> new_pipeline(const char* action,
                                                       std::span<const uint32_t> spirv,
                                                       VkPipelineCache cache) const;

  template <class Info, class Handle>
  vulkan::Owned<Handle> create(const char* action,
                               VkResult(VKAPI_PTR* make)(VkDevice, const Info*,
                                                         const VkAllocationCallbacks*, Handle*),
                               typename vulkan::Owned<Handle>::Destroy destroy,
                               const std::type_identity_t<Info>& info) const {
    Handle made = VK_NULL_HANDLE;
    vulkan::check(make(handle(), &info, nullptr, &made), action);
    return {handle(), made, destroy};
  }

  const vulkan::Adapter& adapter;
  const vulkan::Api& api;

 private:
  struct Close {
    PFN_vkDestroyDevice destroy;
    void operator()(VkDevice device) const { destroy(device, nullptr); }
  };

  std::unique_ptr<VkDevice_T, Close> handle_;
  std::vector<NativeQueue> queues_;
  std::atomic<size_t> queues_taken_ = 0;
  vulkan::Owned<VkDescriptorSetLayout> set_layout_;
  vulkan::Owned<VkPipelineLayout> pipeline_layout_;
};
