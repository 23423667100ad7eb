// Buffers are reused by liveness: a value holds its memory from the stage that makes it to the last
// that reads it, and the pool then hands that memory to a later one.
#pragma once

#include "plan/plan.hpp"

namespace voxloom::host {

/// The bytes of whole values on each device, during each stage. The number of stages stands for the
/// end, when the outputs are written.
class Occupancy {
 public:
  explicit Occupancy(const Plan& plan) : plan_(plan) {}

  void clear() { bytes_.clear(); }
  /// Both are for a value that arrives at the stage `first`.
  bool has_room(const DevicePointer& device, ValueId value, size_t first, int64_t limit);
  void hold(const DevicePointer& device, ValueId value, size_t first);

  int64_t during(size_t stage, const DevicePointer& device) { return bytes_on(device)[stage]; }
  [[nodiscard]] DeviceBytes peaks() const;
  [[nodiscard]] size_t last_read(ValueId value, size_t made = 0) const;

 private:
  std::vector<int64_t>& bytes_on(const DevicePointer& device);
  std::span<int64_t> lifetime(const DevicePointer& device, ValueId value, size_t first);

  const Plan& plan_;
  std::map<DevicePointer, std::vector<int64_t>> bytes_;
};

}  // namespace voxloom::host
