// An operation for each kernel of this folder. The tests give them whole work-groups of input.
#include <voxloom/sdk/plugin.hpp>

#include "bits.kernel.h"
#include "broken.kernel.h"
#include "copy.kernel.h"
#include "ids.kernel.h"
#include "next_double.kernel.h"
#include "reverse.kernel.h"
#include "shift.kernel.h"
#include "spin.kernel.h"
#include "tally.kernel.h"

namespace {

constexpr int64_t group_size = 64;

vx::Grid grid_for(const vx::Call& call, int64_t elements_per_thread = 1) {
  return vx::line_grid(vx::element_count(call.region()) / elements_per_thread, group_size);
}

template <const vx_kernel& kernel>
void run_plain(const vx::Call& call) {
  call.launch(kernel, grid_for(call), {{"source", vx::input()}, {"target", vx::output()}});
}

template <const vx_kernel& kernel, int elements_per_thread>
void run_typed(const vx::Call& call) {
  call.launch(
      kernel, grid_for(call, elements_per_thread),
      {{"Pixel", vx::type(call.input().type)}, {"source", vx::input()}, {"target", vx::output()}});
}

void run_tally(const vx::Call& call) {
  const vx::Bound type = vx::type(call.input().type);
  const bool is_signed = vx::is_signed(call.input().type);
  const auto totals = call.upload<uint32_t>({0, is_signed ? INT32_MAX : UINT32_MAX, 0, 0, 0, 0});
  const auto ended = call.scratch<uint32_t>(1);
  ended.fill(0);
  const vx::Grid grid = grid_for(call);
  call.launch(tally_kernel, grid,
              {{"Pixel", type},
               {"groups", grid.threads[0] / group_size},
               {"source", vx::input()},
               {"totals", totals},
               {"ended", ended}});
  call.launch(
      copy_kernel, grid,
      {{"Pixel", type}, {"count", totals.size()}, {"values", totals}, {"target", vx::output()}});
}

void run_ids(const vx::Call& call) {
  const auto& extent = call.region().extent;
  call.launch(ids_kernel, {{extent[VX_X], extent[VX_Y], extent[VX_Z]}, {2, 3, 2}},
              {{"width", extent[VX_X]}, {"height", extent[VX_Y]}, {"target", vx::output()}});
}

void run_broken(const vx::Call& call) {
  call.launch(broken_kernel, grid_for(call), {{"target", vx::output()}});
}

}  // namespace

VX_PLUGIN("probes", "1", plugin) {
  const auto add = [&](const char* name, void (*run)(const vx::Call&)) {
    plugin.add({.name = name,
                .summary = "Probes the dialect.",
                .flags = VX_OPERATION_KERNELS,
                .run = run});
  };
  add("probe_bits", run_plain<bits_kernel>);
  add("probe_broken", run_broken);
  add("probe_ids", run_ids);
  add("probe_next_double", run_plain<next_double_kernel>);
  add("probe_reverse", run_typed<reverse_kernel, 4>);
  add("probe_shift", run_typed<shift_kernel, 9>);
  add("probe_spin", run_plain<spin_kernel>);
  add("probe_tally", run_tally);
}
