// A compiled kernel.
#pragma once

#include <mutex>

#include <voxloom/dialect/arguments.hpp>
#include <voxloom/dialect/grid.hpp>

#include "queue.hpp"

struct vx_program {
 public:
  /// `cached` is empty, or what save() gave.
  vx_program(const vx_device& device, const vx_program_source& source, vx_bytes cached);

  void save(const vx_bytes_sink* sink) const;
  void launch(const vx_queue& queue, const vx_slot_value* const* values, const uint32_t* groups);

 private:
  void build();

  const vx_device& device_;
  std::string name_;
  std::string launch_action_;
  vx::dialect::Groups group_size_;
  vx::dialect::Arguments arguments_;
  /// The value of the entry point's first parameter.
  std::vector<std::byte> block_;
  /// Whether the block is too large to pass by value.
  bool spills_;
  opencl::Owned<cl_program> program_;
  opencl::Owned<cl_kernel> kernel_;
  /// A kernel keeps its arguments, so launches take turns from the first one until they are queued.
  std::mutex mutex_;
};
