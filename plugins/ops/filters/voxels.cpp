#include "voxels.hpp"

#include "pad_real.kernel.h"

namespace filters {
namespace {

int64_t indexable_count(const vx_region& region) {
  if (vx::element_count(region) > INT32_MAX) {
    throw vx::Error(VX_ERROR_OUT_OF_MEMORY,
                    "a tile and its margin pass 2^31 voxels; give a smaller --memory");
  }
  return vx::element_count(region);
}

}  // namespace

vx_region grown(const vx_region& region, const Extent& margin) {
  return vx::with_halo(region, margin, VX_BORDER_NEAREST).region;
}

vx::Bindings voxel_bindings(const vx::Call& call, vx_type type, uint32_t border,
                            const vx_region& region) {
  const vx_region& input = call.input_region();
  indexable_count(region);
  return {{"Pixel", vx::type(type)},
          {"BORDER", border},
          {"width_in", input.extent[VX_X]},
          {"height_in", input.extent[VX_Y]},
          {"depth_in", input.extent[VX_Z]},
          {"width_out", region.extent[VX_X]},
          {"height_out", region.extent[VX_Y]},
          {"shift_x", region.start[VX_X] - input.start[VX_X]},
          {"shift_y", region.start[VX_Y] - input.start[VX_Y]},
          {"shift_z", region.start[VX_Z] - input.start[VX_Z]}};
}

vx::Scratch<std::byte> upload_reals(const vx::Call& call, const std::vector<double>& values) {
  const std::vector<float> narrow(values.begin(), values.end());
  const std::span<const std::byte> bytes = call.output().type == VX_FLOAT32
                                               ? std::as_bytes(std::span(narrow))
                                               : std::as_bytes(std::span(values));
  auto memory = call.scratch<std::byte>(std::ssize(bytes));
  memory.upload(bytes);
  return memory;
}

Padded::Padded(const vx::Call& call, const Extent& margin)
    : type_(call.output().type),
      region_(grown(call.region(), margin)),
      values_(call.scratch<std::byte>(indexable_count(region_) * vx::type_bytes(type_))) {
  call.launch(pad_real_kernel, vx::voxel_grid(region_),
              voxel_bindings(call, type_, call.choice("border"), region_) +
                  vx::Bindings{{"source", vx::input()}, {"target", values_}});
}

int64_t Padded::offset(const Extent& steps) const {
  return (steps[VX_Z] * region_.extent[VX_Y] + steps[VX_Y]) * region_.extent[VX_X] + steps[VX_X];
}

int64_t Padded::corner_of(const vx_region& part) const {
  Extent corner{};
  for (int axis = VX_X; axis <= VX_Z; ++axis) {
    corner[axis] = part.start[axis] - region_.start[axis];
  }
  return offset(corner);
}

vx::Bindings Padded::bindings(const vx_region& part) const {
  return {{"Real", vx::type(type_)},        {"width", part.extent[VX_X]},
          {"height", part.extent[VX_Y]},    {"corner", corner_of(part)},
          {"row_pitch", offset({0, 1, 0})}, {"plane_pitch", offset({0, 0, 1})}};
}

int64_t padded_bytes(const vx::Step& step, const vx_region& region, const Extent& margin,
                     int padded, int plain) {
  const int converted = step.input().type != step.output().type ? 1 : 0;
  return ((padded + converted) * vx::element_count(grown(region, margin)) +
          plain * vx::element_count(region)) *
         vx::type_bytes(step.output().type);
}

}  // namespace filters
