#include "distance.hpp"

#include <iomanip>

#include <voxloom/sdk/passes.hpp>

#include "segmentation.hpp"

namespace segmentation {
namespace {

/// Distances are squared in units of the finest spacing, which keeps them within float32's range.
double finest_spacing(const vx_image_info& image) {
  return *std::min_element(image.spacing, image.spacing + vx::spatial_rank(image));
}

void spread(const vx::Call& call) {
  const auto axis = static_cast<int>(call.choice("axis"));
  const vx::Passes pass(call, VX_FLOAT32);
  const double ratio = call.input().spacing[axis] / finest_spacing(call.input());
  const Lines lines{pass.stride(axis), pass.length_in(axis), pass.layers(axis),
                    static_cast<float>(ratio * ratio)};
  if (axis == VX_X) {
    (call.native() ? start_on_host : start_with_kernels)(call, lines);
  } else {
    (call.native() ? spread_on_host : spread_with_kernels)(call, lines);
  }
}

int64_t scratch_bytes(const vx::Step& step, const vx_device_info& device, const vx_region& region) {
  const int64_t voxels = vx::element_count(region);
  const int64_t lines = voxels / region.extent[step.choice("axis")];
  if ((device.flags & VX_DEVICE_NATIVE) != 0) {
    return 0;
  }
  return step.choice("axis") == VX_X ? 12 * (voxels / 32 + lines) : 8 * voxels + 20 * lines;
}

std::string steps(const vx::Step& step) {
  std::string text =
      step.input().type == VX_UINT8 ? "" : "- {id: set, op: expr, code: 'mask != 0'}\n";
  for (const char axis : vx::axis_letters.substr(0, vx::spatial_rank(step.input()))) {
    text += vx::text("- {id: along_", axis, ", op: distance_along, axis: ", axis, "}\n");
  }
  return vx::text(text, "- {id: root, op: expr, code: sqrt(along_",
                  vx::axis_letters[vx::spatial_rank(step.input()) - 1], ") * ",
                  std::setprecision(17), finest_spacing(step.input()), "}");
}

}  // namespace

vx::Operation distance_along() {
  return {
      .name = "distance_along",
      .summary = "Squared distances along x from a mask, or spread along another axis.",
      .parameters = {{"axis", VX_PARAMETER_CHOICE, "", nullptr, {"x", "y", "z"}}},
      .flags = vx::on_every_device | VX_OPERATION_READS_ROWS | VX_OPERATION_INTERNAL,
      .infer = [](const vx::Step&, vx::Outputs outputs) { outputs[0]->type = VX_FLOAT32; },
      .tiling = VX_TILING_LINES,
      .line_axes =
          [](const vx::Step& step) { return vx::axis_bit(static_cast<int>(step.choice("axis"))); },
      .scratch_bytes = scratch_bytes,
      .run = spread};
}

vx::Operation distance() {
  return {.name = "distance",
          .summary = "The exact Euclidean distance to the nearest voxel that is not set.",
          .help = "In the image's spacing, as float32; infinite if every voxel is set.",
          .inputs = {{"mask", "Any value but zero is set."}},
          .expand = steps};
}

vx::Operation signed_distance() {
  return {
      .name = "signed_distance",
      .summary = "The distance to the mask outside it, and minus that to the background inside.",
      .inputs = {{"mask", "Any value but zero is set."}},
      .expansion =
          "- {id: background, op: not}\n"
          "- {id: outside, op: distance}\n"
          "- {id: inside, op: distance, in: mask}\n"
          "- {id: difference, op: expr, code: outside - inside}"};
}

}  // namespace segmentation
