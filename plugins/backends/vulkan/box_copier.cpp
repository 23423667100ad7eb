#include "box_copier.hpp"

#include <bit>

#include <voxloom/dialect/grid.hpp>

#include "copy_box.comp.h"

namespace vulkan {
namespace {

/// The shader's push constants.
struct Box {
  struct Side {
    uint64_t address;
    uint64_t row_stride;
    uint64_t slice_stride;

    [[nodiscard]] uint64_t bits() const { return address | row_stride | slice_stride; }
  };

  Side source;
  Side target;
  vx::dialect::Groups first_group{};
  uint32_t unit = 0;
  uint32_t width = 0;
  uint32_t height = 0;
};

}  // namespace

BoxCopier::BoxCopier(const vx_device& device)
    : device_(device),
      pipeline_(device.new_pipeline("prepare to copy", copy_box_spirv, VK_NULL_HANDLE)) {}

bool BoxCopier::suits(const vx_copy& copy) {
  const auto [width, height, depth] = copy.extent;
  const bool rows_touch = copy.source_strides[0] == width && copy.target_strides[0] == width;
  return (rows_touch ? 1 : height) * depth > 8 && std::max({width, height, depth}) <= INT32_MAX &&
         copy.source->data() == nullptr && copy.target->data() == nullptr;
}

void BoxCopier::record(VkCommandBuffer commands, const vx_copy& copy) const {
  Box box{
      {copy.source->address() + copy.source_offset, copy.source_strides[0], copy.source_strides[1]},
      {copy.target->address() + copy.target_offset, copy.target_strides[0],
       copy.target_strides[1]}};
  box.unit = 1U << std::countr_zero(box.source.bits() | box.target.bits() | copy.extent[0] | 4);
  box.width = static_cast<uint32_t>(copy.extent[0]) / box.unit;
  box.height = static_cast<uint32_t>(copy.extent[1]);
  const vx::dialect::Groups groups = {(box.width + 31) / 32, (box.height + 15) / 16,
                                      static_cast<uint32_t>(copy.extent[2])};
  const Api& api = device_.api;
  api.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_.get());
  const auto limit = std::to_array(device_.adapter.limits().maxComputeWorkGroupCount);
  vx::dialect::split_grid(groups.data(), limit, [&](const auto& first, const auto& count) {
    box.first_group = first;
    api.vkCmdPushConstants(commands, device_.pipeline_layout(), VK_SHADER_STAGE_COMPUTE_BIT, 0,
                           sizeof(box), &box);
    api.vkCmdDispatch(commands, count[0], count[1], count[2]);
  });
}

}  // namespace vulkan
