#include "plan/occupancy.hpp"

#include "plan/transients.hpp"

namespace voxloom::host {

bool Occupancy::has_room(const DevicePointer& device, ValueId value, size_t first, int64_t limit) {
  return std::ranges::max(lifetime(device, value, first)) + plan_.bytes(value) <= limit &&
         std::cmp_less_equal(plan_.bytes(value), device->info().largest_allocation);
}

void Occupancy::hold(const DevicePointer& device, ValueId value, size_t first) {
  const int64_t added = plan_.bytes(value);
  for (int64_t& bytes : lifetime(device, value, first)) {
    bytes += added;
  }
}

DeviceBytes Occupancy::peaks() const {
  DeviceBytes peaks;
  for (const auto& [device, bytes] : bytes_) {
    peaks[device] = std::ranges::max(bytes);
  }
  return peaks;
}

size_t Occupancy::last_read(ValueId value, size_t made) const {
  size_t last = plan_.is_output(value) ? plan_.stages.size() : made;
  for (const size_t reader : plan_.readers(value)) {
    last = std::max(last, moment_of(plan_, reader));
  }
  return last;
}

std::vector<int64_t>& Occupancy::bytes_on(const DevicePointer& device) {
  return bytes_.try_emplace(device, plan_.stages.size() + 1).first->second;
}

std::span<int64_t> Occupancy::lifetime(const DevicePointer& device, ValueId value, size_t first) {
  return std::span(bytes_on(device)).subspan(first, last_read(value, first) + 1 - first);
}

}  // namespace voxloom::host
