#include "axis_pass.hpp"
#include "gather.hpp"
#include "geometry.hpp"
#include "grids.hpp"
#include "sampling.hpp"

namespace geometry {
namespace {

/// The new spacing over the old.
double ratio_of(const vx::Step& step, int axis) {
  const bool by_size = step.has("size");
  const vx_argument& argument = step.argument(by_size ? "size" : "spacing");
  if ((argument.axes & vx::axis_bit(axis)) == 0) {
    return 1;
  }
  return by_size ? static_cast<double>(step.input().shape[axis]) / argument.per_axis[axis]
                 : argument.per_axis[axis];
}

Sampling sampling_of(const vx::Step& step, int axis) {
  return {ratio_of(step, axis), interpolation_of(step), digits_of(step.output().type)};
}

void infer(const vx::Step& step, vx::Outputs outputs) {
  if (step.has("size") == step.has("spacing")) {
    throw vx::invalid("give either `spacing` or `size`", "size");
  }
  vx_image_info& image = *outputs[0];
  image.type = sampled_type(step);
  for (int axis = 0; axis < vx::spatial_rank(image); ++axis) {
    const double ratio = ratio_of(step, axis);
    const double length = std::nearbyint(static_cast<double>(image.shape[axis]) / ratio);
    if (ratio != 1 && (!(ratio > 0) || ratio > longest_axis || length > longest_axis)) {
      throw vx::invalid(vx::text("`spacing` must be positive, and give at most 2^30 voxels along ",
                                 vx::axis_letters[axis]),
                        "spacing");
    }
    image.shape[axis] = std::max<int64_t>(static_cast<int64_t>(length), 1);
    for (int row = 0; row < 3; ++row) {
      image.origin[row] += image.direction[3 * row + axis] * image.spacing[axis] * (ratio - 1) / 2;
    }
    image.spacing[axis] *= ratio;
  }
}

vx::Needed input_region(const vx::Step& step, uint32_t, const vx_region& region) {
  vx::Needed needed{region};
  for (int axis = VX_X; axis <= VX_Z; ++axis) {
    const Sampling sampling = sampling_of(step, axis);
    const int64_t first = needed.region.start[axis] = sampling.first(region.start[axis]);
    needed.region.extent[axis] =
        sampling.first(region.start[axis] + region.extent[axis] - 1) + sampling.taps() - first;
  }
  return needed;
}

/// Those that change, the one that shrinks most first.
std::vector<int> axes_in_order(const vx::Step& step) {
  std::vector<int> axes = {VX_X, VX_Y, VX_Z};
  std::ranges::stable_sort(axes, std::greater(), [&](int axis) { return ratio_of(step, axis); });
  std::erase_if(axes, [&](int axis) { return sampling_of(step, axis).is_identity(); });
  return axes;
}

bool only_picks(const vx::Step& step) {
  return std::ranges::all_of(std::array{VX_X, VX_Y, VX_Z},
                             [&](int axis) { return sampling_of(step, axis).taps() == 1; });
}

int64_t scratch_bytes(const vx::Step& step, const vx_device_info& device, const vx_region& region) {
  vx_region between = input_region(step, 0, region).region;
  // A kernel that runs as host code gets the input in its own type through a buffer.
  int64_t elements = step.input().type != step.output().type ? vx::element_count(between) : 0;
  if (only_picks(step)) {
    return elements * vx::type_bytes(step.output().type) + gather_bytes(step, device, region);
  }
  const std::vector<int> axes = axes_in_order(step);
  for (const int axis : std::span(axes).first(axes.size() - 1)) {
    between.extent[axis] = region.extent[axis];
    elements += vx::element_count(between);
  }
  int64_t tables = 0;
  for (const int axis : axes) {
    // Each output voxel along the axis has its weights, and the index of its first tap.
    const int64_t weight_bytes = step.output().type == VX_FLOAT64 ? 8 : 4;
    tables += region.extent[axis] * (sampling_of(step, axis).taps() * weight_bytes + 4);
  }
  return elements * vx::type_bytes(step.output().type) + tables;
}

void pick_voxels(const vx::Call& call) {
  const vx_region& held = call.input_region();
  const vx_region& region = call.region();
  Gather gather;
  int64_t stride = 1;
  for (int axis = VX_X; axis <= VX_Z; stride *= held.extent[axis++]) {
    const Sampling sampling = sampling_of(call, axis);
    auto& offsets = axis == VX_X ? gather.columns : (axis == VX_Y ? gather.rows : gather.layers);
    for (int64_t index = 0; index < region.extent[axis]; ++index) {
      const int64_t place = sampling.first(region.start[axis] + index) - held.start[axis];
      offsets.push_back(
          static_cast<int32_t>(std::clamp<int64_t>(place, 0, held.extent[axis] - 1) * stride));
      if (axis == VX_Z) {
        offsets.push_back(static_cast<int32_t>(index * region.extent[VX_Y] * region.extent[VX_X]));
      }
    }
  }
  run_gather(call, 0, gather);
}

template <class Weight>
void resample_axes(const vx::Call& call) {
  vx_region region = call.input_region();
  std::optional<Voxels> source;
  const std::vector<int> axes = axes_in_order(call);
  for (const int axis : axes) {
    const Sampling sampling = sampling_of(call, axis);
    AxisPass<Weight> pass{axis, region, sampling.taps()};
    const int64_t start = call.region().start[axis];
    for (int64_t index = start; index < start + call.region().extent[axis]; ++index) {
      pass.firsts.push_back(static_cast<int32_t>(sampling.first(index) - region.start[axis]));
      for (int64_t tap = 0; tap < sampling.taps(); ++tap) {
        pass.weights.push_back(static_cast<Weight>(sampling.weight(index, tap)));
      }
    }
    region = pass.target_region();
    std::optional<Voxels> target;
    if (axis != axes.back()) {
      target =
          call.scratch<std::byte>(vx::element_count(region) * vx::type_bytes(call.output().type));
    }
    run_pass(call, pass, source ? &*source : nullptr, target ? &*target : nullptr);
    source = std::move(target);
  }
}

void run(const vx::Call& call) {
  if (only_picks(call)) {
    pick_voxels(call);
  } else {
    (call.output().type == VX_FLOAT64 ? resample_axes<double> : resample_axes<float>)(call);
  }
}

}  // namespace

vx::Operation resample() {
  return {
      .name = "resample",
      .summary = "Changes the spacing or the size, and keeps the outer corner in place.",
      .help =
          "An axis that is left out stays. Outside the image lies its nearest voxel. It does not "
          "smooth, so blur first to shrink much.",
      .parameters = {{.name = "spacing",
                      .kind = VX_PARAMETER_LENGTH,
                      .help = "The new spacing; a bare number is in input voxels.",
                      .flags = VX_PARAMETER_OPTIONAL},
                     {.name = "size",
                      .kind = VX_PARAMETER_PER_AXIS,
                      .help = "The new number of voxels.",
                      .minimum = 1,
                      .maximum = longest_axis,
                      .flags = VX_PARAMETER_OPTIONAL | VX_PARAMETER_WHOLE},
                     interpolation_parameter()},
      .flags = vx::on_every_device,
      .infer = infer,
      .tiling = VX_TILING_LOCAL,
      .input_region = input_region,
      .scratch_bytes = scratch_bytes,
      .cost = vx::fixed_cost<4>,
      .run = run};
}

}  // namespace geometry
