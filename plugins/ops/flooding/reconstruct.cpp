#include "flood.hpp"

namespace flooding {
namespace {

void run(const vx::Call& call) {
  const Flood flood(call);
  flood.write_pixels(flood.levels(flood.keys_of(0), flood.keys_of(1)));
}

int64_t scratch_bytes(const vx::Step& step, const vx_device_info&, const vx_region& region) {
  return (16 * key_words(step) + 8) * vx::element_count(region);
}

/// Floats are lowered a little further, as in scikit-image, so that rounding loses no maximum.
std::string high_maxima(const vx::Step& step) {
  const vx_type type = step.input().type;
  if (!(step.number("h") > 0)) {
    throw vx::invalid("`h` must be above 0; local_maxima finds maxima of any height", "h");
  }
  const char* margin = type == VX_FLOAT32 ? " - 2e-6 * abs(finite)" : " - 2e-15 * abs(finite)";
  const char* held =
      type == VX_FLOAT32 ? "clamp(image, -1e38, 1e38)" : "clamp(image, -1e308, 1e308)";
  return vx::text(
      "- {id: finite, op: expr, code: '", vx::is_float(type) ? held : "image",
      "'}\n- {id: range, op: image_range}\n"
      "- {id: lowered, op: expr, code: finite - $h",
      vx::is_float(type) ? margin : "", "}\n",
      "- {id: raised, op: reconstruct, in: [lowered, finite], connectivity: $connectivity}\n"
      "- {id: peaks, op: expr, code: 'finite - raised >= $h and range.max - range.min >= $h'}");
}

}  // namespace

void add_reconstruction(vx::Plugin& plugin) {
  plugin.add({.name = "dilate_under",
              .inputs = {{"seeds"}, {"ceilings"}},
              .parameters = {vx::connectivity_parameter()},
              .flags = vx::on_every_device | VX_OPERATION_INTERNAL,
              .infer = [](const vx::Step& step, vx::Outputs) { vx::neighbour_reach(step); },
              .scratch_bytes = scratch_bytes,
              .cost = vx::fixed_cost<90>,
              .run = run});
  plugin.add(
      {.name = "reconstruct",
       .summary = "Dilates a marker under a mask until nothing changes.",
       .help = "The marker is first held below the mask. A NaN in the mask stays, and is a wall.",
       .inputs = {{"marker"}, {"mask"}},
       .parameters = {vx::connectivity_parameter()},
       .expansion =
           "- {id: seeds, op: minimum, in: [marker, mask]}\n"
           "- {id: flooded, op: dilate_under, in: [seeds, mask], connectivity: $connectivity}"});
  plugin.add({.name = "h_maxima",
              .summary = "The mask of maxima that rise at least h above their surroundings.",
              .parameters = {{"h", VX_PARAMETER_NUMBER, "In the image's values."},
                             vx::connectivity_parameter("full")},
              .expand = high_maxima});
}

}  // namespace flooding
