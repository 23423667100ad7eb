// A compiled kernel.
#pragma once

#include <voxloom/dialect/arguments.hpp>

#include "compiler.hpp"
#include "queue.hpp"

struct vx_program {
 public:
  /// `cached` is empty, or what save() gave.
  vx_program(const vx_device& device, const vx_program_source& source, vx_bytes cached);

  /// Gives the count of SPIR-V words, the words, and the driver's pipeline cache.
  void save(const vx_bytes_sink* sink) const;
  void launch(vx_queue& queue, const vx_slot_value* const* values, const uint32_t* groups) const;

 private:
  void check_limits(const vx_program_source& source) const;
  /// Takes the SPIR-V, and returns the pipeline cache's part.
  std::string_view load(std::string_view cached);
  void build_pipeline(std::string_view cache_data);

  const vx_device& device_;
  std::string name_;
  vx::dialect::Arguments arguments_;
  /// Whether the arguments are too many for push constants.
  bool spills_;
  vulkan::Spirv spirv_;
  vulkan::Owned<VkPipelineCache> cache_;
  vulkan::Owned<VkPipeline> pipeline_;
};
