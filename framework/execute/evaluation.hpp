// Runs a program on a native device, through its backend's evaluator.
#pragma once

#include "execute/bound_program.hpp"

namespace voxloom::host {

class Evaluation {
 public:
  Evaluation(BoundProgram bound, Device& device);
  Evaluation(const Evaluation&) = delete;
  Evaluation& operator=(const Evaluation&) = delete;
  ~Evaluation();

  /// Computes elements of the region, on any thread. `results` holds what a kernel stores there.
  void compute(int64_t first, int64_t count, const void* results, void* values) const;
  /// Computes the whole region, on all threads.
  void compute_all(const void* results, void* values) const;

 private:
  /// Fills `values` with an operand that does not lie in memory as the flat index counts.
  void gather(size_t operand, int64_t first, int64_t count, std::byte* values) const;

  BoundProgram bound_;
  Device& device_;
  vx_expression* expression_ = nullptr;
  std::vector<bool> gathered_;
  size_t gathered_count_ = 0;
};

}  // namespace voxloom::host
