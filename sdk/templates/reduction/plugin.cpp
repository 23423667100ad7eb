// A reduction: each tile gives a partial state, states merge, and the last one gives the result.
#include <numeric>

#include <voxloom/sdk/plugin.hpp>

#include "count.kernel.h"

namespace {

void infer(const vx::Step&, vx::Outputs outputs) { outputs[0]->type = VX_UINT64; }

void partial(const vx::Call& call, const vx::StateWriter& state) {
  const int64_t count = vx::element_count(call.region());
  const int64_t threads = vx::divide_up(count, 256);
  const auto counts = call.scratch<uint32_t>(threads);
  call.launch(
      count_kernel, vx::line_grid(threads),
      {{"count", count}, {"threads", threads}, {"source", vx::input()}, {"counts", counts}});
  const std::vector<uint32_t> found = counts.download();
  state.put(std::accumulate(found.begin(), found.end(), uint64_t{0}));
}

void merge(const vx::Step&, vx::States states, bool, const vx::StateWriter& merged) {
  uint64_t total = 0;
  for (const vx_bytes& state : states) {
    total += vx::StateReader(state).get<uint64_t>();
  }
  merged.put(total);
}

void finish(const vx::Call& call) {
  call.set_scalar(0, vx::scalar(vx::StateReader(call.state()).get<uint64_t>()));
}

}  // namespace

VX_PLUGIN("my_plugin", "0.1.0", plugin) {
  plugin.add({.name = "my_plugin",
              .summary = "Counts the positive voxels.",
              .outputs = {{"result", "", VX_VALUE_SCALAR}},
              .flags = vx::on_every_device,
              .infer = infer,
              .tiling = VX_TILING_MERGE,
              .partial = partial,
              .merge = merge,
              .run = finish});
}
