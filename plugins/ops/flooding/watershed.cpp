// The seeded watershed: a flood gives each voxel its level, each voxel links to its lowest
// neighbour, and the links lead to a marker.
#include <voxloom/sdk/labels.hpp>

#include "basins.kernel.h"
#include "flood.hpp"
#include "plateaus.kernel.h"

namespace flooding {
namespace {

enum Phase { gate_mask, gate_markers, find_exits, link, write_labels };

void cross_plateaus(const vx::Call& call, const Flood& flood, const Keys& levels,
                    const vx::Scratch<int32_t>& steps) {
  if (call.native()) {
    cross_plateaus_on_host(call, levels.data(), steps.data());
    return;
  }
  constexpr int64_t piece = 64;
  flood.until_settled([&](const vx::Scratch<int32_t>& flag) {
    for (int axis = 0; axis < vx::spatial_rank(call.input()); ++axis) {
      const int64_t places = call.region().extent[axis];
      flood.launch(
          plateaus_kernel,
          {{"axis", axis}, {"piece", piece}, {"levels", levels}, {"steps", steps}, {"flag", flag}},
          flood.count() / places * vx::divide_up(places, piece));
    }
  });
}

void run(const vx::Call& call) {
  const Flood flood(call);
  const Keys ids = call.scratch<uint32_t>(flood.count());
  // Until they are needed, these three are only placeholders.
  Keys levels = call.scratch<uint32_t>(1);
  auto steps = call.scratch<int32_t>(1);
  auto links = call.scratch<int32_t>(1);
  const auto run_phase = [&](int phase) {
    flood.launch(basins_kernel, {{"phase", phase},
                                 {"masked", call.input_count() > 2 ? 1 : 0},
                                 {"markers", vx::input(1)},
                                 {"mask", vx::input(call.input_count() - 1)},
                                 {"target", vx::output()},
                                 {"ids", ids},
                                 {"levels", levels},
                                 {"steps", steps},
                                 {"links", links}});
  };
  {
    run_phase(gate_mask);
    const Keys ceilings = flood.keys_of(0, true, &ids);
    run_phase(gate_markers);
    levels = flood.levels(flood.keys_of(0, true, &ids), ceilings);
  }
  steps = call.scratch<int32_t>(flood.count());
  links = call.scratch<int32_t>(flood.count());
  run_phase(find_exits);
  cross_plateaus(call, flood, levels, steps);
  run_phase(link);
  flood.shorten(links);
  run_phase(write_labels);
}

void infer(const vx::Step& step, vx::Outputs outputs) {
  vx::neighbour_reach(step);
  outputs[0]->type = VX_UINT32;
  outputs[0]->flags = 0;
}

std::string with_plain_mask(const vx::Step& step) {
  return vx::text(
      step.input_count() > 2 ? "- {id: inside, op: expr, code: mask != 0}\n" : "",
      "- {id: basins, op: flood_basins, connectivity: $connectivity, in: [height, markers",
      step.input_count() > 2 ? ", inside" : "", "]}");
}

vx::Parameter sigma(const char* name, const char* help) {
  return {
      .name = name, .kind = VX_PARAMETER_LENGTH, .help = help, .default_value = "2", .minimum = 0};
}

}  // namespace

void add_watershed(vx::Plugin& plugin) {
  const std::vector<vx::Port> inputs = {
      {"height"},
      {"markers", "Labels, from which the basins fill."},
      {"mask", "Basins stay inside it.", VX_VALUE_IMAGE, VX_PORT_OPTIONAL}};
  plugin.add({.name = "flood_basins",
              .inputs = inputs,
              .parameters = {vx::connectivity_parameter()},
              .flags = vx::on_every_device | VX_OPERATION_INTERNAL,
              .infer = infer,
              .scratch_bytes =
                  [](const vx::Step& step, const vx_device_info&, const vx_region& region) {
                    return (16 * key_words(step) + 12) * vx::element_count(region);
                  },
              .cost = vx::fixed_cost<600>,
              .run = run});
  vx::add_with_checked_labels(
      plugin,
      {.name = "watershed",
       .summary = "Floods a height map from markers.",
       .help = "A voxel takes the label of its neighbour with the lowest flood level. Among "
               "equal levels, the one with "
               "the fewest steps to lower ground wins, and then the first in raster order.",
       .inputs = inputs,
       .outputs = {{"labels"}},
       .parameters = {vx::connectivity_parameter()},
       .expand = with_plain_mask},
      {1});
  plugin.add(
      {.name = "voronoi_otsu",
       .summary = "Labels bright, round objects, and splits those that touch.",
       .help =
           "The maxima of one blur that lie in the Otsu mask of another grow through that mask.",
       .outputs = {{"labels"}},
       .parameters = {sigma("spot_sigma", "Larger gives fewer objects."),
                      sigma("outline_sigma", "Larger gives smoother outlines.")},
       .expansion = "- {id: smooth, op: gaussian, in: image, sigma: $outline_sigma}\n"
                    "- {id: mask, op: threshold_otsu}\n"
                    "- {id: spots, op: gaussian, in: image, sigma: $spot_sigma}\n"
                    "- {id: highest, op: dilate, radius: 1}\n"
                    "- {id: peaks, op: expr, code: mask and spots == highest}\n"
                    "- {id: seeds, op: label, connectivity: full}\n"
                    "- {id: between, op: not, in: peaks}\n"
                    "- {id: away, op: distance}\n"
                    "- {id: labels, op: watershed, in: [away, seeds, mask]}"});
}

}  // namespace flooding
