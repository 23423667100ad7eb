// An operation that runs only on the host and cannot be tiled, and a composite with a formula.
#include <voxloom/sdk/plugin.hpp>

namespace {

void reverse(const vx::Call& call) {
  const int64_t count = vx::element_count(call.region());
  std::vector<float> values(count);
  std::vector<float> spare(count);
  call.reader<float>().copy(0, count, values.data());
  if (std::ranges::min(values) < 0) {
    throw vx::Error(VX_ERROR_UNSUPPORTED, "a value is negative");
  }
  call.writer<float>().write(0, count, spare.data(),
                             [&](float* target) { std::ranges::reverse_copy(values, target); });
}

}  // namespace

VX_PLUGIN("host_operations", "1", plugin) {
  plugin.add({.name = "reverse_on_host",
              .summary = "Reverses the order of all voxels, and fails on a negative one.",
              .flags = VX_OPERATION_NATIVE | VX_OPERATION_READS_ROWS,
              .run = reverse});
  plugin.add({.name = "large_objects",
              .outputs = {{"result", "", VX_VALUE_TABLE}},
              .parameters = {{"least"}},
              .expansion = "[{op: measure}, {op: filter_rows, code: voxels >= $least}]"});
}
