#include "sampler.hpp"

#include "axis_pass.hpp"
#include "sample.kernel.h"
#include "sample_host.hpp"
#include "sampling.hpp"

namespace geometry {
namespace {

constexpr uint32_t first_shift = 2;
/// Rounded away, so that places that should fall on a voxel, or between two, do so exactly.
constexpr int spare_bits = 8;

Affine map_of(const vx::Step& step) { return vx::data_of<MapOf>(step)(step); }

int64_t spline_halo(const vx::Step& step) {
  return interpolation_of(step) == Interpolation::cubic
             ? 2 + prefilter_radius(digits_of(step.output().type))
             : 0;
}

/// As large for every tile of one size, because the planner budgets by a few of them.
vx_region sampled_region(const vx::Step& step, const vx_region& region) {
  const Affine map = map_of(step);
  vx_region needed = region;
  for (int row = VX_X; row <= VX_Z; ++row) {
    double low = map.offset[row];
    double span = 0;
    for (int axis = VX_X; axis <= VX_Z; ++axis) {
      const double across = map.matrix[row][axis] * static_cast<double>(region.extent[axis] - 1);
      low +=
          map.matrix[row][axis] * static_cast<double>(region.start[axis]) + std::min(across, 0.0);
      span += std::abs(across);
    }
    const int64_t length = step.input().shape[row];
    const int64_t halo = 1 + spline_halo(step);
    const int64_t extent = vx::cast<int64_t>(std::ceil(span)) + 2 + 2 * halo;
    needed.extent[row] = step.input_count() > first_shift ? length : std::min(extent, length);
    needed.start[row] = std::clamp<int64_t>(vx::cast<int64_t>(std::floor(low)) - halo, 0,
                                            length - needed.extent[row]);
  }
  return needed;
}

vx::Needed input_region(const vx::Step& step, uint32_t input, const vx_region& region) {
  if (input == 0) {
    return {sampled_region(step, region)};
  }
  return {input < first_shift ? vx::whole(vx::blank_info()) : region};
}

int64_t scratch_bytes(const vx::Step& step, const vx_device_info& device, const vx_region& region) {
  const vx_region source = sampled_region(step, region);
  const int64_t voxel_bytes = vx::type_bytes(step.output().type);
  const int64_t halo = spline_halo(step);
  // Host code gets its input in the result's type through a buffer.
  const bool converts =
      (device.flags & VX_DEVICE_NATIVE) != 0 && step.input().type != step.output().type;
  const int64_t copies = (converts ? 1 : 0) + (halo > 0 ? 2 : 0);
  const int64_t weights = halo > 0 ? std::ranges::max(source.extent) * 2 * halo : 0;
  return (copies * vx::element_count(source) + weights) * voxel_bytes +
         24 * (region.extent[VX_X] + region.extent[VX_Y] + region.extent[VX_Z]);
}

/// Filters the input's region along one axis, mirrored at the ends of the whole image.
template <class Weight>
void prefilter(const vx::Call& call, int axis, const Voxels* source, const Voxels* target) {
  const vx_region& region = call.input_region();
  const int64_t radius = prefilter_radius(digits_of(vx::type_of<Weight>));
  const int64_t taps = 2 * radius + 1;
  std::vector<double> filter;
  for (int64_t apart = -radius; apart <= radius; ++apart) {
    filter.push_back(prefilter_weight(apart));
  }
  std::vector<int32_t> firsts;
  std::vector<Weight> weights(region.extent[axis] * taps);
  for (int64_t index = 0; index < region.extent[axis]; ++index) {
    firsts.push_back(static_cast<int32_t>(index - radius));
    const int64_t first = region.start[axis] + index - radius;
    for (int64_t tap = 0; tap < taps; ++tap) {
      const int64_t place =
          vx::border_index(first + tap, call.input().shape[axis], VX_BORDER_MIRROR);
      weights[index * taps + place - first] += static_cast<Weight>(filter[tap]);
    }
  }
  run_pass<Weight>(call, {axis, region, taps, std::move(firsts), std::move(weights)}, source,
                   target);
}

/// Empty if the input serves as it is.
std::optional<vx::Scratch<std::byte>> spline_coefficients(const vx::Call& call) {
  std::optional<vx::Scratch<std::byte>> result;
  const vx_type type = call.output().type;
  for (int axis = VX_X; axis <= VX_Z && spline_halo(call) > 0; ++axis) {
    if (call.input().shape[axis] > 1) {
      auto next =
          call.scratch<std::byte>(vx::element_count(call.input_region()) * vx::type_bytes(type));
      (type == VX_FLOAT64 ? prefilter<double>
                          : prefilter<float>)(call, axis, result ? &*result : nullptr, &next);
      result = std::move(next);
    }
  }
  return result;
}

/// Each comes from an index in the whole image, so the tile does not change it.
std::vector<int64_t> terms_of(const Affine& map, const vx_region& region, int bits) {
  const double scale = std::ldexp(1.0, bits + spare_bits);
  // As llround, which is a slow call.
  const auto fixed = [&](double value) {
    const auto whole = static_cast<int64_t>(value * scale);
    return whole + static_cast<int64_t>(2 * (value * scale - static_cast<double>(whole)));
  };
  const int64_t rounding = fixed(0.5) + (1 << (spare_bits - 1));
  std::vector<int64_t> terms;
  terms.reserve(3 * (region.extent[VX_X] + region.extent[VX_Y] + region.extent[VX_Z]));
  for (int axis = VX_X; axis <= VX_Z; ++axis) {
    for (int64_t index = 0; index < region.extent[axis]; ++index) {
      for (int row = VX_X; row <= VX_Z; ++row) {
        terms.push_back(
            fixed(map.matrix[row][axis] * static_cast<double>(region.start[axis] + index)) +
            (axis == VX_Z ? fixed(map.offset[row]) + rounding : 0));
      }
    }
  }
  return terms;
}

/// If the map warps each plane of a stack in the same way, the plane from which the first comes.
std::optional<int64_t> first_alike_plane(const Affine& map, const vx::Call& call) {
  const auto& matrix = map.matrix;
  const double first = map.offset[VX_Z] + static_cast<double>(call.region().start[VX_Z]);
  const double end = first + static_cast<double>(call.region().extent[VX_Z]);
  const bool alike = matrix[VX_X][VX_Z] == 0 && matrix[VX_Y][VX_Z] == 0 &&
                     matrix[VX_Z][VX_X] == 0 && matrix[VX_Z][VX_Y] == 0 &&
                     matrix[VX_Z][VX_Z] == 1 && first == std::floor(first) && first >= 0 &&
                     end <= static_cast<double>(call.input().shape[VX_Z]);
  return alike ? std::optional(static_cast<int64_t>(first)) : std::nullopt;
}

void run(const vx::Call& call) {
  const Affine map = map_of(call);
  const int bits = fraction_bits(map, call.input(), call.output());
  const vx_region& source = call.input_region();
  const std::vector<int64_t> listed = terms_of(map, call.region(), bits);
  const uint32_t shifts = std::max(call.input_count(), first_shift) - first_shift;
  if (call.native() && interpolation_of(call) == Interpolation::linear &&
      call.output().type == VX_FLOAT32 && source.extent[VX_X] > 1) {
    sample_on_host(call, {listed, bits, spare_bits, first_shift, shifts});
    return;
  }
  const auto coefficients = spline_coefficients(call);
  const auto terms = call.upload(listed);
  const auto shift = [&](uint32_t axis) {
    return axis < shifts ? vx::input(first_shift + axis) : vx::Bound(terms);
  };
  const bool is_linear = interpolation_of(call) == Interpolation::linear;
  const std::optional<int64_t> first_plane =
      !call.native() && is_linear && shifts == 0 && vx::has_axis(call.output(), VX_Z)
          ? first_alike_plane(map, call)
          : std::nullopt;
  const int64_t rows = call.native() || coefficients ? 1 : 4;
  const int64_t walk = first_plane ? 8 : rows;
  vx_region threads = call.region();
  int64_t& walked = threads.extent[first_plane ? VX_Z : VX_Y];
  walked = vx::divide_up(walked, walk);
  call.launch(sample_kernel, vx::voxel_grid(threads),
              {{"Pixel", vx::type(call.output().type)},
               {"INTERPOLATION", call.choice("interpolation")},
               {"WALK", walk},
               {"PLANES_ALIKE", first_plane ? 1 : 0},
               {"first_plane", first_plane.value_or(0)},
               {"depth", call.region().extent[VX_Z]},
               {"bits", bits},
               {"spare_bits", spare_bits},
               {"SHIFTED_AXES", shifts},
               {"width", call.region().extent[VX_X]},
               {"height", call.region().extent[VX_Y]},
               {"length_x", call.input().shape[VX_X]},
               {"length_y", call.input().shape[VX_Y]},
               {"length_z", call.input().shape[VX_Z]},
               {"start_x", source.start[VX_X]},
               {"start_y", source.start[VX_Y]},
               {"start_z", source.start[VX_Z]},
               {"source_width", source.extent[VX_X]},
               {"source_height", source.extent[VX_Y]},
               {"unit", std::ldexp(1.0, -bits)},
               {"outside", call.argument("outside").number},
               {"terms", terms},
               {"shift_x", shift(VX_X)},
               {"shift_y", shift(VX_Y)},
               {"shift_z", shift(VX_Z)},
               {"source", coefficients ? vx::Bound(*coefficients) : vx::input()},
               {"target", vx::output()}});
}

}  // namespace

int fraction_bits(const Affine& map, const vx_image_info& input, const vx_image_info& output) {
  int bits = 36;
  for (int row = VX_X; row <= VX_Z; ++row) {
    if (std::max(input.shape[row], output.shape[row]) > longest_axis) {
      throw vx::invalid("it samples at most 2^30 voxels along an axis; crop the image first");
    }
    double reach = std::abs(map.offset[row]) + static_cast<double>(input.shape[row]);
    for (int axis = VX_X; axis <= VX_Z; ++axis) {
      reach += std::abs(map.matrix[row][axis]) * static_cast<double>(output.shape[axis]);
    }
    if (!(reach < 0x1p36)) {
      throw vx::invalid(
          "the result would come from more than 2^36 voxels away, or from nowhere; check the "
          "transform, and the images' spacing, origin and direction");
    }
    bits = std::min(bits, 61 - spare_bits - std::ilogb(reach));
  }
  return bits;
}

std::vector<vx::Parameter> with_sampling_parameters(std::vector<vx::Parameter> others) {
  others.push_back(interpolation_parameter());
  others.push_back(
      {"outside", VX_PARAMETER_NUMBER, "The value where the image does not reach.", "0"});
  return others;
}

void finish_sampled(const vx::Step& step, const Affine& map, vx_image_info& result) {
  result.type = sampled_type(step);
  voxel_value(step, "outside", result.type);
  fraction_bits(map, step.input(), result);
}

vx::Operation sampling(const MapOf* map_of, vx::Operation operation) {
  operation.flags |= vx::on_every_device;
  operation.tiling = VX_TILING_LOCAL;
  operation.input_region = input_region;
  operation.scratch_bytes = scratch_bytes;
  operation.cost = [](const vx::Step& step) {
    return interpolation_of(step) == Interpolation::cubic ? 140.0 : 12.0;
  };
  operation.run = run;
  operation.data = static_cast<const void*>(map_of);
  return operation;
}

}  // namespace geometry
