// Operations on labels and on connected objects that are made of other steps.
#include <voxloom/sdk/connectivity.hpp>
#include <voxloom/sdk/labels.hpp>

#include "labels.hpp"

namespace labels {
namespace {

/// The objects of `inside` that hold a voxel of `seeded`. Both are code.
std::string seeded_objects(const std::string& inside, const std::string& seeded) {
  return vx::text(
      "- {id: inside, op: expr, code: '", inside, "'}\n",
      "- {id: objects, op: label, connectivity: $connectivity}\n",
      "- {id: touched, op: expr, code: 'where(", seeded, ", objects, 0)'}\n",
      "- {id: found, op: measure}\n"
      "- {id: kept, op: paint_labels, in: [objects, found], column: voxels, type: uint8}\n"
      "- {id: mask, op: expr, code: kept > 0}");
}

std::string hysteresis(const vx::Step& step) {
  if (!(step.number("low") <= step.number("high"))) {
    throw vx::invalid("`low` must not be above `high`", "low");
  }
  return seeded_objects("image > $low", "image > $high");
}

std::string seed_code(const vx::Step& step) {
  constexpr uint32_t most_seeds = 100;
  const vx_argument& seeds = step.argument("seeds");
  const auto rank = static_cast<uint32_t>(vx::spatial_rank(step.input()));
  if (seeds.count % rank != 0 || seeds.count / rank > most_seeds ||
      (seeds.count == 0 && step.input_count() < 2)) {
    throw vx::invalid(
        vx::text("`seeds` lists up to ", most_seeds, " voxels with ", rank,
                 " indices each, x first; a second input can be a mask of any number"),
        "seeds");
  }
  std::string code = step.input_count() > 1 ? "seed_mask" : "false";
  for (uint32_t index = 0; index < seeds.count; ++index) {
    const double place = seeds.numbers[index];
    const uint32_t axis = index % rank;
    if (place < 0 || place >= static_cast<double>(step.input().shape[axis]) ||
        place != std::floor(place)) {
      throw vx::invalid(vx::text("a seed has ", vx::axis_letters[axis], " = ", place,
                                 ", which is no index below ", step.input().shape[axis]),
                        "seeds");
    }
    code += vx::text(axis == 0 ? " or " : " and ", vx::axis_letters[axis],
                     " == ", static_cast<int64_t>(place));
  }
  return code;
}

std::string grow_region(const vx::Step& step) {
  if (!(step.number("lower") <= step.number("upper"))) {
    throw vx::invalid("`lower` must not be above `upper`", "lower");
  }
  return seeded_objects("$lower <= image <= $upper", seed_code(step));
}

std::string boundaries(const vx::Step& step) {
  std::string code = "false";
  std::string before;
  for (int axis = 0; axis < vx::spatial_rank(step.input()); ++axis, before += "0, ") {
    code += vx::text(" or labels[", before, "1] != labels or labels[", before, "-1] != labels");
  }
  return vx::text("[{op: expr, code: 'labels and (", code, ")'}]");
}

}  // namespace

void add_object_operations(vx::Plugin& plugin) {
  plugin.add({.name = "fill_holes",
              .summary = "Fills the background that does not reach the image's border.",
              .inputs = {{"mask", "Any value but zero is set."}},
              .parameters = {vx::connectivity_parameter()},
              .expansion = "- {id: background, op: not}\n"
                           "- {id: parts, op: label, connectivity: $connectivity}\n"
                           "- {id: holes, op: remove_border_labels}\n"
                           "- {id: filled, op: expr, code: mask or holes}"});
  plugin.add({.name = "threshold_hysteresis",
              .summary = "The objects above a low level that somewhere pass a high one.",
              .parameters = {{"low", VX_PARAMETER_NUMBER, "Exclusive."},
                             {"high", VX_PARAMETER_NUMBER, "Exclusive."},
                             vx::connectivity_parameter()},
              .expand = hysteresis});
  plugin.add(
      {.name = "region_grow",
       .summary = "The voxels within a range of values that are connected to a seed.",
       .inputs = {{"image"}, {"seed_mask", "Further seeds.", VX_VALUE_IMAGE, VX_PORT_OPTIONAL}},
       .parameters = {{.name = "seeds",
                       .kind = VX_PARAMETER_NUMBERS,
                       .help = "Voxel indices: [[x, y, z], ...].",
                       .flags = VX_PARAMETER_OPTIONAL},
                      {"lower", VX_PARAMETER_NUMBER, "Inclusive.", "-inf"},
                      {"upper", VX_PARAMETER_NUMBER, "Inclusive.", "inf"},
                      vx::connectivity_parameter()},
       .expand = grow_region});
  vx::add_with_checked_labels(
      plugin,
      {.name = "erode_labels",
       .summary = "Keeps each voxel whose whole window has its label.",
       .inputs = {labels_port()},
       .parameters =
           {vx::radius_parameter(),
            {"shape", VX_PARAMETER_CHOICE, "Of the window.", "box", {"box", "ball", "cross"}}},
       .expansion =
           "- {id: least, op: erode, in: labels, radius: $radius, shape: $shape}\n"
           "- {id: most, op: dilate, in: labels, radius: $radius, shape: $shape}\n"
           "- {id: kept, op: expr, code: 'where(least == most, least, 0)', type: uint32}"});
  vx::add_with_checked_labels(
      plugin, {.name = "label_boundaries",
               .summary = "The mask of labelled voxels with a face neighbour of another id.",
               .inputs = {labels_port()},
               .expand = boundaries});
}

}  // namespace labels
