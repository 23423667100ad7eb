// Operations that move an image's ends. Each voxel keeps its place.
#include <voxloom/sdk/table.hpp>

#include "geometry.hpp"
#include "index_map.hpp"

namespace geometry {
namespace {

constexpr std::array start_names = {"start", "start", "start", "start_c", "start_t"};
constexpr std::array size_names = {"size", "size", "size", "size_c", "size_t"};

vx::Parameter length(const char* name, const char* help, const char* preset, double least) {
  return {.name = name,
          .kind = VX_PARAMETER_LENGTH,
          .help = help,
          .default_value = preset,
          .minimum = least,
          .flags = VX_PARAMETER_WHOLE | VX_PARAMETER_OPTIONAL};
}

vx::Parameter count(const char* name, const char* help, const char* preset, double least) {
  vx::Parameter parameter = length(name, help, preset, least);
  parameter.kind = VX_PARAMETER_INTEGER;
  parameter.flags = VX_PARAMETER_OPTIONAL;
  return parameter;
}

/// 0 if the step gives none.
int64_t value_along(const vx::Step& step, const char* name, int axis) {
  if (!step.has(name)) {
    return 0;
  }
  return axis <= VX_Z ? step.per_axis<int64_t>(name)[axis] : step.number<int64_t>(name);
}

void start_at(vx_image_info& image, const IndexMap& map) {
  Point index{};
  std::copy_n(map.first.begin(), index.size(), index.begin());
  move_origin(image, index);
}

IndexMap crop_map(const vx::Step& step) {
  IndexMap map;
  for (int axis = 0; axis < VX_AXIS_COUNT; ++axis) {
    map.first[axis] = value_along(step, start_names[axis], axis);
  }
  return map;
}

void infer_crop(const vx::Step& step, vx::Outputs outputs) {
  vx_image_info& image = *outputs[0];
  const IndexMap map = crop_map(step);
  for (int axis = 0; axis < VX_AXIS_COUNT; ++axis) {
    const int64_t room = image.shape[axis] - map.first[axis];
    const int64_t size = value_along(step, size_names[axis], axis);
    if (room < 1 || size > room) {
      const char* name = room < 1 ? start_names[axis] : size_names[axis];
      throw vx::invalid(vx::text('`', name, "` reaches past the image, whose length along ",
                                 vx::axis_letters[axis], " is ", image.shape[axis],
                                 "; lower it, or pad the image first"),
                        name);
    }
    image.shape[axis] = size > 0 ? size : room;
  }
  if (image.shape[VX_C] != step.input().shape[VX_C]) {
    image.flags &= map.first[VX_C] == 0 && image.shape[VX_C] == 3 ? ~0U : ~uint32_t{VX_IMAGE_COLOR};
  }
  start_at(image, map);
}

IndexMap pad_map(const vx::Step& step) {
  IndexMap map{.border = step.choice("border")};
  for (int axis = VX_X; axis <= VX_Z; ++axis) {
    map.first[axis] = -value_along(step, "before", axis);
  }
  if (step.has("value")) {
    map.outside = voxel_value(step, "value", step.input().type);
  }
  return map;
}

void infer_pad(const vx::Step& step, vx::Outputs outputs) {
  if (step.has("value") && step.choice("border") != VX_BORDER_CONSTANT) {
    throw vx::invalid("`value` needs `border: constant`", "value");
  }
  for (int axis = VX_X; axis <= VX_Z; ++axis) {
    for (const char* side : {"before", "after"}) {
      if (value_along(step, side, axis) > longest_axis) {
        throw vx::invalid(vx::text('`', side, "` must be at most 2^30 voxels"), side);
      }
      outputs[0]->shape[axis] += value_along(step, side, axis);
    }
  }
  start_at(*outputs[0], pad_map(step));
}

std::string mask_steps(const vx::Step& step) {
  return vx::text("- {id: set, op: expr, code: ", step.input_count() > 1 ? "mask" : "image",
                  " != 0}\n"
                  "- {id: boxes, op: measure}\n"
                  "- {id: cropped, op: crop_to_boxes, in: [image, boxes], margin: $margin}");
}

std::string box_steps(const vx::Step& step) {
  const vx_table* boxes = step.abi()->decision;
  if (boxes == nullptr) {
    return "- {op: crop}";
  }
  if (boxes->row_count == 0) {
    throw vx::Error(VX_ERROR_INVALID,
                    "the mask is empty, so there is nothing to crop to; check the threshold or "
                    "the step that made it");
  }
  std::string start;
  std::string size;
  for (int axis = 0; axis < vx::spatial_rank(step.input()); ++axis) {
    const char letter = vx::axis_letters[axis];
    const double margin = step.per_axis("margin")[axis];
    const double low = std::ranges::min(vx::numbers_of(*boxes, vx::text("bbox_min_", letter)));
    const double high = std::ranges::max(vx::numbers_of(*boxes, vx::text("bbox_max_", letter)));
    const auto first = std::max<int64_t>(vx::cast<int64_t>(low - margin), 0);
    const auto end = std::min(vx::cast<int64_t>(high + margin + 1), step.input().shape[axis]);
    start += vx::text(axis > 0 ? ", " : "", first);
    size += vx::text(axis > 0 ? ", " : "", end - first);
  }
  return vx::text("- {op: crop, start: [", start, "], size: [", size, "]}");
}

}  // namespace

std::vector<vx::Operation> cropping_operations() {
  const vx::Parameter margin =
      length("margin", "Kept around the box, as far as the image reaches.", "0", 0);
  return {
      copying<crop_map>(
          {.name = "crop",
           .summary = "Keeps a box of the image.",
           .help = "The origin follows, and every axis stays. An axis that is left out is whole.",
           .parameters = {length("start", "The first voxel's indices.", "0", 0),
                          length("size", "By default, up to the end.", nullptr, 1),
                          count("start_c", "The first channel.", "0", 0),
                          count("size_c", "The number of channels.", nullptr, 1),
                          count("start_t", "The first time point.", "0", 0),
                          count("size_t", "The number of time points.", nullptr, 1)},
           .infer = infer_crop}),
      copying<pad_map>({.name = "pad",
                        .summary = "Adds voxels around the image.",
                        .help = "The origin follows, so each voxel keeps its place.",
                        .parameters = {length("before", "Added at the low ends.", "0", 0),
                                       length("after", "Added at the high ends.", "0", 0),
                                       vx::border_parameter(),
                                       {.name = "value",
                                        .help = "For a constant border, in place of zero.",
                                        .flags = VX_PARAMETER_OPTIONAL}},
                        .infer = infer_pad}),
      {.name = "crop_to_mask",
       .summary = "Keeps the smallest box that holds a mask.",
       .help = "One box serves all channels and time points. An empty mask is an error.",
       .inputs = {{"image"},
                  {"mask", "By default, the image itself.", VX_VALUE_IMAGE, VX_PORT_OPTIONAL}},
       .parameters = {margin},
       .expand = mask_steps},
      {.name = "crop_to_boxes",
       .summary = "Keeps the smallest box around those that `measure` found.",
       .inputs = {{"image"}, {"boxes", "", VX_VALUE_TABLE, VX_PORT_DECIDES | VX_PORT_OWN_GRID}},
       .parameters = {margin},
       .flags = VX_OPERATION_INTERNAL,
       .expand = box_steps}};
}

}  // namespace geometry
