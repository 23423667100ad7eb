// An input or output of a tile on a native device.
#pragma once

#include <voxloom/abi/call.h>

#include "execute/evaluation.hpp"

namespace voxloom::host {

class NativeRows {
 public:
  /// With a `target` it is an output, and `bound` is its store.
  NativeRows(const BoundProgram& bound, std::optional<View> target, vx_type type, Lane& lane);

  [[nodiscard]] const vx_rows* abi() const { return &abi_; }
  /// All elements, for a kernel that runs as host code. An output's reach the target at `flush`.
  void* whole();
  void flush();

 private:
  std::optional<View> target_;
  vx_type type_;
  vx_region region_;
  Lane& lane_;
  Evaluation evaluation_;
  std::optional<View> between_;
  vx_rows abi_{};
};

}  // namespace voxloom::host
