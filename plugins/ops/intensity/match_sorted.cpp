// Histogram matching for any types, by sorting. Each tile of the image also counts a like part of
// the reference, so that a volume in one tile never leaves its device.
#include "intensity.hpp"
#include "match_sorted.kernel.h"
#include "matching.hpp"

namespace intensity {
namespace {

/// The place along an axis of the reference that answers to one of the image.
int64_t place_in_reference(const vx::Step& step, int axis, int64_t place) {
  return static_cast<int64_t>(__int128_t{place} * step.input(1).shape[axis] /
                              step.input(0).shape[axis]);
}

/// As large for every tile of one size, because the planner budgets by a few of them.
vx::Needed input_region(const vx::Step& step, uint32_t input, const vx_region& region) {
  vx::Needed needed{region};
  for (int axis = VX_X; input == 1 && axis <= VX_Z; ++axis) {
    needed.region.start[axis] = place_in_reference(step, axis, region.start[axis]);
    needed.region.extent[axis] = std::min(place_in_reference(step, axis, region.extent[axis]) + 1,
                                          step.input(1).shape[axis]);
  }
  return needed;
}

/// The boxes of all tiles hold each voxel of the input once. One may be empty.
InputBox box_of(const vx::Call& call, uint32_t input) {
  InputBox box{input, {}};
  for (int axis = VX_X; axis <= VX_Z; ++axis) {
    const int64_t end = call.region().start[axis] + call.region().extent[axis];
    box.size[axis] = (input == 1 ? place_in_reference(call, axis, end) : end) -
                     call.input_region(input).start[axis];
  }
  return box;
}

void count_tile(const vx::Call& call, const vx::StateWriter& state) {
  state.put_array(count_values(call, box_of(call, 0)));
  state.put_array(count_values(call, box_of(call, 1)));
}

void merge(const vx::Step&, vx::States states, bool complete, const vx::StateWriter& merged) {
  std::vector<std::span<const ValueCount>> own;
  std::vector<std::span<const ValueCount>> wanted;
  for (const vx_bytes& state : states) {
    vx::StateReader reader(state);
    own.push_back(reader.get_array<ValueCount>());
    wanted.push_back(reader.get_array<ValueCount>());
  }
  if (complete) {
    merged.put_array(matches_of(joined(own), joined(wanted)));
  } else {
    merged.put_array(joined(own));
    merged.put_array(joined(wanted));
  }
}

void match_on_device(const vx::Call& call) {
  const Sorted own = sort_finite(call, box_of(call, 0));
  const Sorted wanted = sort_finite(call, box_of(call, 1));
  if (wanted.count == 0) {
    throw empty_reference();
  }
  const int64_t count = vx::element_count(call.region());
  call.launch(match_sorted_kernel, vx::line_grid(count),
              {{"Real", vx::type(call.output().type)},
               {"count", count},
               {"own_count", own.count},
               {"wanted_count", wanted.count},
               {"source", vx::input()},
               {"own", own.values},
               {"wanted", wanted.values},
               {"target", vx::output()}});
}

void run(const vx::Call& call) {
  if (call.state().count > 0) {
    apply_matches(call, vx::StateReader(call.state()).get_array<Match>());
  } else if (call.native()) {
    const std::vector<Match> matches =
        matches_of(count_values(call, box_of(call, 0)), count_values(call, box_of(call, 1)));
    apply_matches(call, matches);
  } else {
    match_on_device(call);
  }
}

int64_t scratch_bytes(const vx::Step& step, const vx_device_info& device, const vx_region& region) {
  const int64_t own = sorted_bytes(region, step.output().type);
  const int64_t wanted = sorted_bytes(input_region(step, 1, region).region, step.output().type);
  return std::max(matching_bytes(step, device, region), own + std::max(own, 2 * wanted));
}

}  // namespace

vx::Operation match_sorted() {
  return {.name = "match_sorted",
          .inputs = {{"image"}, {"reference", "", VX_VALUE_IMAGE, VX_PORT_OWN_GRID}},
          .flags = vx::on_every_device | VX_OPERATION_FINISHES_ALONE | VX_OPERATION_INTERNAL,
          .infer =
              [](const vx::Step& step, vx::Outputs outputs) {
                outputs[0]->type =
                    std::max(vx::real_type(step.input(0).type), vx::real_type(step.input(1).type));
              },
          .tiling = VX_TILING_MERGE,
          .input_region = input_region,
          .scratch_bytes = scratch_bytes,
          .cost = vx::fixed_cost<100>,
          .partial = count_tile,
          .merge = merge,
          .run = run};
}

}  // namespace intensity
