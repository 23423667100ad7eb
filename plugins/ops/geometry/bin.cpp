#include "bin_host.hpp"
#include "geometry.hpp"
#include "grids.hpp"
#include "reduction.hpp"

namespace geometry {
namespace {

int64_t factor_along(const vx::Step& step, int axis) {
  return std::max<int64_t>(step.per_axis<int64_t>("factor")[axis], 1);
}

void infer_bins(const vx::Step& step, vx::Outputs outputs) {
  vx_image_info& image = *outputs[0];
  image.type = vx::real_type(image.type);
  for (int axis = VX_X; axis <= VX_Z; ++axis) {
    const int64_t factor = factor_along(step, axis);
    if (factor > image.shape[axis]) {
      throw vx::invalid(vx::text("`factor` must be at most ", image.shape[axis],
                                 ", the image's length along ", vx::axis_letters[axis]),
                        "factor");
    }
    Point centre{};
    centre[axis] = static_cast<double>(factor - 1) / 2;
    move_origin(image, centre);
    image.shape[axis] /= factor;
    image.spacing[axis] *= static_cast<double>(factor);
  }
}

vx::Needed binned_region(const vx::Step& step, uint32_t, const vx_region& region) {
  vx::Needed needed{region};
  for (int axis = VX_X; axis <= VX_Z; ++axis) {
    needed.region.start[axis] *= factor_along(step, axis);
    needed.region.extent[axis] *= factor_along(step, axis);
  }
  return needed;
}

/// One for each axis that shrinks; at least one.
std::vector<Reduction> binning(const vx::Step& step, const vx_region& region) {
  std::vector<Reduction> passes;
  vx_region between = binned_region(step, 0, region).region;
  for (int axis = VX_Z; axis >= VX_X; --axis) {
    if (factor_along(step, axis) > 1 || (axis == VX_X && passes.empty())) {
      passes.push_back({Mode::mean, passes.empty() ? step.input().type : step.output().type,
                        between, axis, factor_along(step, axis)});
      between.extent[axis] = region.extent[axis];
    }
  }
  return passes;
}

int64_t binning_bytes(const vx::Step& step, const vx_device_info& device, const vx_region& region) {
  int64_t elements = -vx::element_count(region);
  int64_t bytes = 0;
  for (const Reduction& pass : binning(step, region)) {
    elements += pass.count();
    bytes += pass.scratch_bytes(device);
  }
  return bytes + elements * vx::type_bytes(step.output().type);
}

void run(const vx::Call& call) {
  if (call.native() && call.output().type == VX_FLOAT32) {
    bin_on_host(call,
                {factor_along(call, VX_X), factor_along(call, VX_Y), factor_along(call, VX_Z)});
    return;
  }
  const std::vector<Reduction> passes = binning(call, call.region());
  std::vector<vx::Scratch<std::byte>> between;
  vx::Bound source = vx::input();
  for (const Reduction& pass : std::span(passes).first(passes.size() - 1)) {
    between.push_back(call.scratch<std::byte>(pass.count() * vx::type_bytes(pass.type())));
    pass.launch(call, source, between.back());
    source = between.back();
  }
  passes.back().launch(call, source, vx::output());
}

}  // namespace

vx::Operation bin() {
  return {.name = "bin",
          .summary = "Shrinks the image to the means of blocks.",
          .help = "Voxels that fill no whole block are dropped. An axis that is left out stays.",
          .parameters = {{.name = "factor",
                          .kind = VX_PARAMETER_LENGTH,
                          .help = "The size of a block.",
                          .minimum = 1,
                          .flags = VX_PARAMETER_WHOLE}},
          .flags = vx::on_every_device,
          .infer = infer_bins,
          .tiling = VX_TILING_LOCAL,
          .input_region = binned_region,
          .scratch_bytes = binning_bytes,
          .run = run};
}

}  // namespace geometry
