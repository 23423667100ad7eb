// Operations that sum up runs of voxels along an axis.
#include <numeric>

#include "bin_host.hpp"
#include "geometry.hpp"
#include "grids.hpp"
#include "project_host.hpp"
#include "reduce.kernel.h"

namespace geometry {
namespace {

bool is_arithmetic(Mode mode) { return mode >= Mode::mean && mode <= Mode::deviation; }

/// Turns each `window` neighbours along an axis of `region` into one.
struct Reduction {
  Mode mode;
  vx_type input_type;
  vx_region region;
  int axis;
  int64_t window;

  [[nodiscard]] vx_type type() const {
    return is_arithmetic(mode) ? vx::real_type(input_type) : input_type;
  }
  [[nodiscard]] int64_t count() const { return vx::element_count(region) / window; }
  [[nodiscard]] int64_t stride() const {
    return std::reduce(region.extent, region.extent + axis, int64_t{1}, std::multiplies());
  }

  /// lavapipe limits loops. On the CPU, the cache holds only a few rows that lie far apart.
  [[nodiscard]] int64_t per_launch(const vx_device_info& device) const {
    return (device.flags & VX_DEVICE_NATIVE) != 0 && stride() >= 256 && count() >= 4096 ? 8 : 4096;
  }
  [[nodiscard]] int64_t carried_count(const vx_device_info& device) const {
    return window > per_launch(device) ? count() : 1;
  }
  [[nodiscard]] int64_t carried_bytes(const vx_device_info& device) const {
    const int64_t values = mode == Mode::deviation ? 3 : (is_arithmetic(mode) ? 2 : 1);
    return values * carried_count(device) * vx::type_bytes(type());
  }
  [[nodiscard]] int64_t carried_places(const vx_device_info& device) const {
    return mode == Mode::argmax ? carried_count(device) : 1;
  }

  [[nodiscard]] int64_t scratch_bytes(const vx_device_info& device) const {
    // Host code gets its input in the working type through a buffer.
    const bool converts = (device.flags & VX_DEVICE_NATIVE) != 0 && type() != input_type;
    return carried_bytes(device) + 4 * carried_places(device) +
           (converts ? vx::element_count(region) * vx::type_bytes(type()) : 0);
  }

  void launch(const vx::Call& call, const vx::Bound& source, const vx::Bound& target) const {
    const auto carried = call.scratch<std::byte>(carried_bytes(call.device()));
    const auto places = call.scratch<int32_t>(carried_places(call.device()));
    const auto unused = call.scratch<double>(1);
    const int64_t chunk = per_launch(call.device());
    for (int64_t begin = 0; begin < window; begin += chunk) {
      call.launch(reduce_kernel, vx::line_grid(count()),
                  {{"Pixel", vx::type(type())},
                   {"mode", static_cast<int>(mode)},
                   {"count", count()},
                   {"stride", stride()},
                   {"window", window},
                   {"begin", begin},
                   {"end", std::min(begin + chunk, window)},
                   {"source", source},
                   {"target", mode == Mode::argmax ? unused : target},
                   {"places", mode == Mode::argmax ? target : unused},
                   {"carried", carried},
                   {"carried_places", places}});
    }
  }
};

vx::Needed projected_region(const vx::Step& step, uint32_t, const vx_region& region) {
  const int axis = present_axis(step);
  const Sources sources = sources_without(axis);
  vx::Needed needed{};
  for (int index = 0; index < VX_AXIS_COUNT; ++index) {
    needed.region.start[sources[index]] = region.start[index];
    needed.region.extent[sources[index]] = region.extent[index];
  }
  needed.region.extent[axis] = step.input().shape[axis];
  return needed;
}

Reduction projection(const vx::Step& step, const vx_region& region) {
  const int axis = present_axis(step);
  return {static_cast<Mode>(step.choice("mode")), step.input().type,
          projected_region(step, 0, region).region, axis, step.input().shape[axis]};
}

void run_projection(const vx::Call& call) {
  const Reduction reduction = projection(call, call.region());
  if (call.native() && projects_on_host(reduction.mode, reduction.type())) {
    project_on_host(call, {reduction.mode, reduction.stride(), reduction.window,
                           reduction.count() / reduction.stride(), reduction.axis == VX_X});
  } else {
    reduction.launch(call, vx::input(), vx::output());
  }
}

void infer_projection(const vx::Step& step, vx::Outputs outputs) {
  const auto mode = static_cast<Mode>(step.choice("mode"));
  vx_image_info& image = *outputs[0] = without_axis(step.input(), present_axis(step));
  image.type = is_arithmetic(mode) ? vx::real_type(image.type) : image.type;
  image.type = mode == Mode::argmax ? vx_type{VX_UINT32} : image.type;
}

std::vector<vx::Parameter> projection_parameters() {
  return {axis_parameter("The axis to drop.", "z"),
          {"mode",
           VX_PARAMETER_CHOICE,
           "std is the population's; argmax is the first index of the maximum.",
           "max",
           {"max", "min", "mean", "sum", "std", "argmax"}}};
}

vx::Operation projecting(const char* name, uint32_t flags) {
  return {.name = name,
          .summary = "Sums up each line along an axis.",
          .parameters = projection_parameters(),
          .flags = vx::on_every_device | VX_OPERATION_INTERNAL | flags,
          .infer = infer_projection,
          .tiling = VX_TILING_LOCAL,
          .input_region = projected_region,
          .scratch_bytes =
              [](const vx::Step& step, const vx_device_info& device, const vx_region& region) {
                return projection(step, region).scratch_bytes(device);
              },
          .run = run_projection};
}

/// Only a step that takes one volume at a time can take it tile by tile from the step before.
std::string projection_steps(const vx::Step& step) {
  return vx::text("- {op: ", present_axis(step) <= VX_Z ? "project_volume" : "project_series",
                  ", axis: $axis, mode: $mode}");
}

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

void bin(const vx::Call& call) {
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

std::vector<vx::Operation> reducing_operations() {
  return {{.name = "project",
           .summary = "Sums up each line along an axis, and drops that axis.",
           .help = "The spatial axes that are left become x and y. A NaN wins every mode.",
           .parameters = projection_parameters(),
           .expand = projection_steps},
          projecting("project_volume", 0),
          projecting("project_series", VX_OPERATION_ALL_AXES),
          {.name = "bin",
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
           .run = bin}};
}

}  // namespace geometry
