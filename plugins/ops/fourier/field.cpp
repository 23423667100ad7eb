#include "field.hpp"

#include "embed.kernel.h"
#include "extract.kernel.h"
#include "field_host.hpp"
#include "product.kernel.h"

namespace fourier {

Reals new_reals(const vx::Call& call, const Shape& shape) {
  constexpr int64_t most_elements = (int64_t{1} << 31) - (1 << 16);
  if (size_of(shape) > most_elements) {
    throw vx::Error(VX_ERROR_OUT_OF_MEMORY,
                    "with its padding, the volume passes 2^31 voxels; crop or bin it, or for a "
                    "convolution give a smaller --memory");
  }
  return call.scratch<std::byte>(size_of(shape) * vx::type_bytes(call.output().type));
}

Field new_field(const vx::Call& call, const Shape& shape) {
  return {shape, new_reals(call, shape), new_reals(call, shape)};
}

Field real_field(const vx::Call& call, const Shape& shape, Reals reals) {
  Field field{shape, std::move(reals), new_reals(call, shape)};
  field.imaginaries.fill(0);
  return field;
}

Source whole_input(const vx::Call& call, uint32_t input, int64_t volume) {
  return {.input = input, .volume = volume, .size = shape_of(call.input_region(input))};
}

Reals embedded(const vx::Call& call, const Source& source, const Shape& shape, int mode,
               const vx::Scratch<uint32_t>* flag) {
  Reals reals = new_reals(call, shape);
  if (call.native()) {
    if (embed_on_host(call, source, shape, mode, reals)) {
      flag->fill(1);
    }
    return reals;
  }
  const auto unused_flag = call.scratch<uint32_t>(1);
  const Shape volume = shape_of(call.input_region(source.input));
  call.launch(embed_kernel, {shape, {32, 4, 1}},
              {{"Real", vx::type(call.output().type)},
               {"mode", mode},
               {"border", source.border},
               {"width", shape[VX_X]},
               {"height", shape[VX_Y]},
               {"first", source.volume * size_of(volume)},
               {"width_in", volume[VX_X]},
               {"height_in", volume[VX_Y]},
               {"depth_in", volume[VX_Z]},
               {"box_x", source.start[VX_X]},
               {"box_y", source.start[VX_Y]},
               {"box_z", source.start[VX_Z]},
               {"box_width", source.size[VX_X]},
               {"box_height", source.size[VX_Y]},
               {"box_depth", source.size[VX_Z]},
               {"source", vx::input(source.input)},
               {"target", reals},
               {"flag", flag != nullptr ? *flag : unused_flag}});
  return reals;
}

void extract(const vx::Call& call, const Reals& reals, const Shape& shape, const Extraction& how) {
  if (call.native()) {
    extract_on_host(call, reals, shape, how);
    return;
  }
  const Shape volume = shape_of(call.region());
  call.launch(extract_kernel, vx::voxel_grid(call.region()),
              {{"Real", vx::type(call.output().type)},
               {"width", volume[VX_X]},
               {"height", volume[VX_Y]},
               {"first", how.volume * size_of(volume)},
               {"corner", index_of(shape, how.start)},
               {"row_pitch", stride_of(shape, VX_Y)},
               {"plane_pitch", stride_of(shape, VX_Z)},
               {"has_marks", how.marks != nullptr ? 1 : 0},
               {"scale", how.scale},
               {"source", reals},
               {"marks", how.marks != nullptr ? *how.marks : reals},
               {"target", vx::output()}});
}

void multiply(const vx::Call& call, const Field& field, const Field& other, Product product) {
  call.launch(product_kernel, vx::line_grid(size_of(field.shape)),
              {{"Real", vx::type(call.output().type)},
               {"count", size_of(field.shape)},
               {"phase_only", product == Product::conjugate_phases ? 1 : 0},
               {"turn", product == Product::plain ? 1 : -1},
               {"reals", field.reals},
               {"imaginaries", field.imaginaries},
               {"other_reals", other.reals},
               {"other_imaginaries", other.imaginaries}});
}

}  // namespace fourier
