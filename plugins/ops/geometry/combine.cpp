// Operations that put several images into one.
#include "geometry.hpp"
#include "index_map.hpp"

namespace geometry {
namespace {

constexpr std::array layer_names = {
    "image1", "image2",  "image3",  "image4",  "image5",  "image6",  "image7",  "image8",
    "image9", "image10", "image11", "image12", "image13", "image14", "image15", "image16"};

bool holds(vx_type wide, vx_type narrow) {
  const bool same_kind =
      vx::is_float(wide) == vx::is_float(narrow) && vx::is_signed(wide) == vx::is_signed(narrow);
  const bool has_its_kind = vx::is_float(wide) || (vx::is_signed(wide) && !vx::is_float(narrow));
  return same_kind ? vx::type_bytes(wide) >= vx::type_bytes(narrow)
                   : has_its_kind && vx::type_bytes(wide) > vx::type_bytes(narrow);
}

/// The smallest that holds the values of all inputs, or else float64.
vx_type common_type(const vx::Step& step) {
  vx_type type = VX_UINT8;
  const std::span inputs(step.abi()->inputs, step.input_count());
  while (type != VX_FLOAT64 && !std::ranges::all_of(inputs, [&](const vx_image_info* input) {
           return holds(type, input->type);
         })) {
    ++type;
  }
  return type;
}

/// Gives the result the c and t axes of every input, except along `stacked`.
void broadcast(const vx::Step& step, vx_image_info& result, int stacked = -1) {
  for (uint32_t index = 0; index < step.input_count(); ++index) {
    const vx_image_info& input = step.input(index);
    for (const int axis : {VX_C, VX_T}) {
      if (axis == stacked || !vx::has_axis(input, axis)) {
        continue;
      }
      if (vx::has_axis(result, axis) && result.shape[axis] != input.shape[axis]) {
        throw vx::invalid(vx::text("the inputs have the lengths ", result.shape[axis], " and ",
                                   input.shape[axis], " along ", vx::axis_letters[axis],
                                   "; crop or slice one of them"));
      }
      vx::set_axis(result, axis, input.shape[axis]);
    }
    result.time_step = result.time_step > 0 ? result.time_step : input.time_step;
  }
}

/// The box of the result that an input fills.
using Placement = vx_region (*)(const vx::Step&, uint32_t input);

/// Empty if they do not meet.
std::optional<vx_region> overlap(vx_region region, const vx_region& box) {
  for (int axis = 0; axis < VX_AXIS_COUNT; ++axis) {
    const int64_t end =
        std::min(region.start[axis] + region.extent[axis], box.start[axis] + box.extent[axis]);
    region.start[axis] = std::max(region.start[axis], box.start[axis]);
    region.extent[axis] = end - region.start[axis];
  }
  return std::ranges::min(region.extent) > 0 ? std::optional(region) : std::nullopt;
}

IndexMap map_into(const vx_region& box) {
  IndexMap map;
  std::ranges::transform(box.start, map.first.begin(), std::negate());
  return map;
}

/// Later inputs cover earlier ones.
template <Placement box_of>
vx::Operation placing(vx::Operation operation) {
  operation.flags = vx::on_every_device | VX_OPERATION_ALL_AXES;
  operation.tiling = VX_TILING_LOCAL;
  operation.input_region = [](const vx::Step& step, uint32_t input, const vx_region& region) {
    const vx_region box = box_of(step, input);
    const auto part = overlap(region, box);
    return part ? map_into(box).needed(step.input(input), *part)
                : vx::Needed{vx::whole(vx::blank_info())};
  };
  operation.scratch_bytes = [](const vx::Step& step, const vx_device_info& device,
                               const vx_region& region) {
    const int64_t bytes = vx::element_count(region) * vx::type_bytes(step.output().type);
    // Other tiles than those that the planner tries may read more of the inputs.
    int64_t copies = vx::same_region(region, vx::whole(step.output())) ? 0 : 1;
    for (uint32_t input = 0; input < step.input_count(); ++input) {
      if ((device.flags & VX_DEVICE_NATIVE) != 0 && step.input(input).type != step.output().type) {
        copies += 2;  // Host code gets its inputs in the result's type through buffers.
        break;
      }
    }
    return copies * bytes + gather_bytes(step, device, region);
  };
  operation.run = [](const vx::Call& call) {
    for (uint32_t input = 0; input < call.input_count(); ++input) {
      const vx_region box = box_of(call, input);
      if (const auto part = overlap(call.region(), box)) {
        map_into(box).copy(call, input, *part);
      }
    }
  };
  return operation;
}

/// The image's indices of the patch's first voxel, by their geometry.
std::array<int64_t, 3> own_place(const vx_image_info& image, const vx_image_info& patch) {
  const Affine map = point_to_index(image) * index_to_point(patch, image.unit);
  std::array<int64_t, 3> start{};
  for (int row = 0; row < 3; ++row) {
    double error = std::abs(map.offset[row] - std::round(map.offset[row]));
    for (int axis = 0; axis < 3; ++axis) {
      error += std::abs(map.matrix[row][axis] - (row == axis ? 1 : 0)) *
               static_cast<double>(patch.shape[axis] - 1);
    }
    if (!(error <= 1e-3) || std::abs(map.offset[row]) > longest_axis) {
      throw vx::invalid(
          "the patch's voxels do not lie on the image's; give `start`, or use resample_like");
    }
    start[row] = std::llround(map.offset[row]);
  }
  return start;
}

vx_region paste_box(const vx::Step& step, uint32_t input) {
  vx_region box = vx::whole(step.output());
  if (input == 1) {
    std::ranges::copy(step.has("start") ? step.per_axis<int64_t>("start")
                                        : own_place(step.input(), step.input(1)),
                      box.start);
    std::copy_n(step.input(1).shape, 3, box.extent);
  }
  return box;
}

void infer_paste(const vx::Step& step, vx::Outputs outputs) {
  if (vx::spatial_rank(step.input(1)) > vx::spatial_rank(step.input())) {
    throw vx::invalid("the patch has more spatial axes than the image; slice it first");
  }
  if (!step.has("start")) {
    own_place(step.input(), step.input(1));
  }
  outputs[0]->type = common_type(step);
  broadcast(step, *outputs[0]);
}

int stacked_axis(const vx::Step& step) { return VX_Z + static_cast<int>(step.choice("axis")); }

vx_region stack_box(const vx::Step& step, uint32_t input) {
  const int axis = stacked_axis(step);
  vx_region box = vx::whole(step.output());
  for (uint32_t earlier = 0; earlier < input; ++earlier) {
    box.start[axis] += step.input(earlier).shape[axis];
  }
  box.extent[axis] = step.input(input).shape[axis];
  return box;
}

void infer_stack(const vx::Step& step, vx::Outputs outputs) {
  const int stacked = stacked_axis(step);
  vx_image_info& result = *outputs[0];
  int64_t length = 0;
  for (uint32_t index = 0; index < step.input_count(); ++index) {
    for (int axis = VX_X; axis <= VX_Z; ++axis) {
      if (axis != stacked && step.input(index).shape[axis] != result.shape[axis]) {
        throw vx::invalid(vx::text("input ", index + 1, " has ", step.input(index).shape[axis],
                                   " voxels along ", vx::axis_letters[axis], ", but the first has ",
                                   result.shape[axis], "; crop, pad or resample it"));
      }
    }
    length += step.input(index).shape[stacked];
  }
  broadcast(step, result, stacked);
  vx::set_axis(result, stacked, length);
  result.axes |= stacked == VX_Z ? vx::axis_bit(VX_Y) : 0;
  result.flags &= stacked == VX_C ? ~uint32_t{VX_IMAGE_COLOR} : ~0U;
  result.type = common_type(step);
}

}  // namespace

std::vector<vx::Operation> combining_operations() {
  std::vector<vx::Port> layers = {{layer_names[0]}};
  for (const char* name : std::span(layer_names).subspan(1)) {
    layers.push_back({name, "", VX_VALUE_IMAGE, VX_PORT_OWN_GRID | VX_PORT_OPTIONAL});
  }
  return {
      placing<paste_box>(
          {.name = "paste",
           .summary = "Replaces a box of the image with a patch.",
           .help =
               "What lies outside the image is dropped. The type is the smallest that holds both.",
           .inputs = {{"image"}, {"patch", "", VX_VALUE_IMAGE, VX_PORT_OWN_GRID}},
           .parameters = {{.name = "start",
                           .kind = VX_PARAMETER_LENGTH,
                           .help = "Where the patch's first voxel goes; by default where its "
                                   "geometry puts it, which undoes a crop.",
                           .minimum = -longest_axis,
                           .maximum = longest_axis,
                           .flags = VX_PARAMETER_OPTIONAL | VX_PARAMETER_WHOLE}},
           .infer = infer_paste}),
      placing<stack_box>(
          {.name = "stack",
           .summary = "Joins up to 16 images along z, c or t.",
           .help = "The geometry is the first's, and the type the smallest that holds them all.",
           .inputs = layers,
           .parameters = {{"axis",
                           VX_PARAMETER_CHOICE,
                           "A new axis, or one that they have.",
                           "c",
                           {"z", "c", "t"}}},
           .infer = infer_stack})};
}

}  // namespace geometry
