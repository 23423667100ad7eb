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
  return vx::text(
      "- {id: range, op: image_range}\n- {id: lowered, op: expr, code: image - $h",
      vx::is_float(type) ? (type == VX_FLOAT32 ? " - 2e-6 * abs(image)" : " - 2e-15 * abs(image)")
                         : "",
      "}\n",
      "- {id: raised, op: reconstruct, in: [lowered, image], connectivity: $connectivity}\n"
      "- {id: peaks, op: expr, code: 'image - raised >= $h and range.max - range.min >= $h'}");
}

}  // namespace

void add_reconstruction(vx::Plugin& plugin) {
  plugin.add({.name = "dilate_under",
              .inputs = {{"seeds"}, {"ceilings"}},
              .parameters = {vx::connectivity_parameter()},
              .flags = vx::on_every_device | VX_OPERATION_INTERNAL,
              .infer = [](const vx::Step& step, vx::Outputs) { vx::neighbour_reach(step); },
              .scratch_bytes = scratch_bytes,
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
