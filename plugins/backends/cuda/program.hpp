// A compiled kernel.
#pragma once

#include <voxloom/dialect/arguments.hpp>
#include <voxloom/dialect/grid.hpp>

#include "queue.hpp"

struct vx_program {
 public:
  /// `cached` is empty, or what save() gave.
  vx_program(const vx_device& device, const vx_program_source& source, vx_bytes cached);

  void save(const vx_bytes_sink* sink) const { vx::append(sink, code_); }
  void launch(const vx_queue& queue, const vx_slot_value* const* values,
              const uint32_t* groups) const;

 private:
  const vx_device& device_;
  std::string launch_action_;
  vx::dialect::Groups group_size_;
  vx::dialect::Arguments arguments_;
  std::string code_;
  std::shared_ptr<cuda::OpaqueModule> module_;
  cuda::Function function_ = nullptr;
};
