// Operations with one mistake each, which `plugin check` has to find.
#include <csignal>
#include <numeric>
#include <thread>

#include <voxloom/sdk/plugin.hpp>

#include "ramp.kernel.h"

namespace {

void make_floats(const vx::Step&, vx::Outputs outputs) { outputs[0]->type = VX_FLOAT32; }

std::vector<float> pixels_of(const vx::Call& call) {
  std::vector<float> values(vx::element_count(call.region()));
  call.reader<float>().copy(0, std::ssize(values), values.data());
  return values;
}

void write(const vx::Call& call, const std::vector<float>& values) {
  call.writer<float>().copy(0, std::ssize(values), values.data());
}

void ramp(const vx::Call& call, int64_t surplus, double gain) {
  const int64_t count = vx::element_count(call.region()) + surplus;
  call.launch(ramp_kernel, vx::line_grid(count),
              {{"count", count}, {"gain", gain}, {"target", vx::output()}});
}

/// It reads its neighbour along x, and declares no halo.
void shift(const vx::Call& call) {
  std::vector<float> values = pixels_of(call);
  const int64_t width = call.region().extent[VX_X];
  for (auto row = values.begin(); row != values.end(); row += width) {
    std::copy(row + 1, row + width, row);
  }
  write(call, values);
}

void remember(const vx::Call& call) {
  static std::atomic<float> first;
  std::vector<float> values = pixels_of(call);
  first = std::reduce(values.begin(), values.end());
  std::this_thread::sleep_for(std::chrono::milliseconds(5));
  std::ranges::fill(values, first.load());
  write(call, values);
}

void crash_on_one_voxel(const vx::Call& call) {
  if (vx::element_count(call.region()) == 1) {
    std::raise(SIGSEGV);
  }
  write(call, pixels_of(call));
}

void hang_on_one_voxel(const vx::Call& call) {
  while (vx::element_count(call.region()) == 1) {
    std::this_thread::sleep_for(std::chrono::seconds(1));
  }
  write(call, pixels_of(call));
}

}  // namespace

VX_PLUGIN("planted_faults", "1", plugin) {
  const auto add = [&](const char* name, uint32_t flags, uint32_t tiling,
                       void (*run)(const vx::Call&)) {
    plugin.add({.name = name, .flags = flags, .infer = make_floats, .tiling = tiling, .run = run});
  };
  add("crashes", VX_OPERATION_NATIVE, VX_TILING_NONE, crash_on_one_voxel);
  add("hangs", VX_OPERATION_NATIVE, VX_TILING_NONE, hang_on_one_voxel);
  add("lacks_halo", VX_OPERATION_NATIVE, VX_TILING_LOCAL, shift);
  add("keeps_state", VX_OPERATION_NATIVE, VX_TILING_NONE, remember);
  add("overruns", VX_OPERATION_NATIVE, VX_TILING_NONE,
      [](const vx::Call& call) { ramp(call, 1, 1); });
  add("stops_short", VX_OPERATION_NATIVE, VX_TILING_NONE,
      [](const vx::Call& call) { ramp(call, -1, 1); });
  add("overruns_scratch", VX_OPERATION_NATIVE, VX_TILING_NONE,
      [](const vx::Call& call) { call.scratch<int>(3).data()[3] = 0; });
  add("disagrees", vx::on_every_device, VX_TILING_NONE,
      [](const vx::Call& call) { ramp(call, 0, call.native() ? 1 : 1.01); });
  plugin.add({.name = "misspelt", .expression = "2 * imagee"});
  plugin.add({.name = "sound", .expression = "2 * image"});
}
