#include "program.hpp"

#include "source.hpp"

using vulkan::check;
using vulkan::LaunchHeader;

vx_program::vx_program(const vx_device& device, const vx_program_source& source, vx_bytes cached)
    : device_(device),
      name_(source.name),
      arguments_(source),
      spills_(sizeof(LaunchHeader) + arguments_.bytes() > device.push_bytes()) {
  check_limits(source);
  if (cached.count > 0) {
    build_pipeline(load({static_cast<const char*>(cached.data), cached.count}));
    return;
  }
  const vulkan::Adapter& adapter = device.adapter;
  const std::string text = vulkan::program_text(
      source, arguments_, {.spills = spills_, .is_lavapipe = adapter.is_lavapipe()});
  spirv_ = vulkan::with_exact_floats(adapter, vulkan::compile_glsl(adapter, name_, text));
  build_pipeline({});
}

// Drivers need not check these, and some crash.
void vx_program::check_limits(const vx_program_source& source) const {
  const vx_device_info& info = device_.adapter.info;
  const auto require = [&](uint64_t needed, uint64_t limit, const char* what) {
    if (needed > limit) {
      throw vx::Error(VX_ERROR_UNSUPPORTED, vx::text("the kernel ", name_, " needs ", needed, " ",
                                                     what, ", but ", info.name, " allows ", limit));
    }
  };
  uint64_t shared_bytes = 0;
  for (const vx::dialect::Slot& slot : arguments_.shared()) {
    shared_bytes += slot.length * vx::type_bytes(slot.type);
  }
  const uint32_t* size = source.group_size;
  require(shared_bytes, info.shared_memory, "bytes of shared memory");
  require(uint64_t{size[0]} * size[1] * size[2], info.largest_group, "threads in a group");
  require(arguments_.bytes(), vulkan::most_argument_bytes, "bytes of arguments");
}

std::string_view vx_program::load(std::string_view cached) {
  uint64_t words = 0;
  if (cached.size() >= sizeof(words)) {
    std::memcpy(&words, cached.data(), sizeof(words));
    cached.remove_prefix(sizeof(words));
  }
  if (words == 0 || words > cached.size() / sizeof(uint32_t)) {
    throw vx::Error(VX_ERROR_DEVICE, "the cached SPIR-V is cut short");
  }
  spirv_.resize(words);
  std::memcpy(spirv_.data(), cached.data(), words * sizeof(uint32_t));
  return cached.substr(words * sizeof(uint32_t));
}

void vx_program::build_pipeline(std::string_view cache_data) {
  const vulkan::Api& api = device_.api;
  const std::string action =
      vx::text("compile the kernel ", name_, " for ", device_.adapter.info.name);
  cache_ = device_.create(action.c_str(), api.vkCreatePipelineCache, api.vkDestroyPipelineCache,
                          {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                           .initialDataSize = cache_data.size(),
                           .pInitialData = cache_data.data()});
  pipeline_ = device_.new_pipeline(action.c_str(), spirv_, cache_.get());
}

void vx_program::save(const vx_bytes_sink* sink) const {
  size_t size = 0;
  const auto read_cache = [&](void* data) {
    check(device_.api.vkGetPipelineCacheData(device_.handle(), cache_.get(), &size, data),
          "give a kernel's binary");
  };
  read_cache(nullptr);
  std::string cache_data(size, '\0');
  read_cache(cache_data.data());
  const uint64_t words = spirv_.size();
  vx::check(sink->append(sink->self, &words, sizeof(words)));
  vx::check(sink->append(sink->self, spirv_.data(), words * sizeof(uint32_t)));
  vx::check(sink->append(sink->self, cache_data.data(), size));
}

void vx_program::launch(vx_queue& queue, const vx_slot_value* const* values,
                        const uint32_t* groups) const {
  const vulkan::Api& api = device_.api;
  std::vector<std::byte> block(arguments_.bytes());
  arguments_.pack(values, block.data(), [](const auto&, const vx_slot_value& value) {
    return value.buffer != nullptr ? value.buffer->address() + value.offset : 0;
  });
  LaunchHeader header{.guard_turns = 2};
  if (vulkan::LoopGuard* guard = queue.loop_guard()) {
    header.guard_address = guard->address();
    header.guard_code = guard->code_for(name_);
  }
  vulkan::Batch& batch = queue.batch();
  VkCommandBuffer commands = batch.next_command();
  const auto push = [&](uint32_t offset, uint32_t bytes, const void* data) {
    api.vkCmdPushConstants(commands, device_.pipeline_layout(), VK_SHADER_STAGE_COMPUTE_BIT, offset,
                           bytes, data);
  };
  api.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_.get());
  if (spills_) {
    batch.bind_arguments(block);
  } else {
    push(sizeof(header), arguments_.bytes(), block.data());
  }
  const auto limit = std::to_array(device_.adapter.limits().maxComputeWorkGroupCount);
  vx::dialect::split_grid(groups, limit, [&](const auto& first, const auto& count) {
    header.first_group = first;
    push(0, sizeof(header), &header);
    api.vkCmdDispatch(commands, count[0], count[1], count[2]);
  });
}
