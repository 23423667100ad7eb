// Memory that shows whether an operation has written outside it.
#pragma once

#include "image/view.hpp"

namespace voxloom::host {

/// Each buffer starts full of a pattern of its own, so what is left unwritten differs between runs.
class Guards {
 public:
  explicit Guards(Lane& lane) : lane_(lane) {}

  View output(vx_type type, const vx_region& region);
  /// Kernels get scratch memory from its first byte, so only its end is guarded.
  BufferPointer scratch(int64_t bytes);
  /// Throws if a guard has changed.
  void check(const std::string& operation) const;

 private:
  struct Guarded {
    BufferPointer buffer;
    int64_t start;
    int64_t end;
    std::byte pattern;
  };

  BufferPointer add(int64_t start, int64_t bytes);

  Lane& lane_;
  std::vector<Guarded> all_;
};

}  // namespace voxloom::host
