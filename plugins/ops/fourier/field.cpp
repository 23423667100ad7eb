#include "field.hpp"

#include "embed.kernel.h"
#include "extract.kernel.h"
#include "field_host.hpp"
#include "mark.kernel.h"
#include "phases.kernel.h"

namespace fourier {
namespace {

constexpr int64_t walk = 4;

vx::Grid walking_grid(const Shape& shape) {
  return {{shape[VX_X], vx::divide_up(shape[VX_Y], walk), shape[VX_Z]}, {32, 4, 1}};
}

}  // namespace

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
  call.launch(embed_kernel, walking_grid(shape),
              {{"Real", vx::type(call.output().type)},
               {"WALK", walk},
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
               {"step_y", source.step[VX_Y]},
               {"step_z", source.step[VX_Z]},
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
  const Shape size = how.size_in(volume);
  call.launch(
      extract_kernel, walking_grid(size),
      {{"Real", vx::type(call.output().type)},
       {"WALK", walk},
       {"width", size[VX_X]},
       {"height", size[VX_Y]},
       {"corner", index_of(shape, how.start)},
       {"row_pitch", stride_of(shape, VX_Y)},
       {"plane_pitch", stride_of(shape, VX_Z)},
       {"first", how.volume * size_of(volume) + index_of(volume, how.first)},
       {"row_pitch_out", std::min(how.step[VX_Y], volume[VX_Y]) * stride_of(volume, VX_Y)},
       {"plane_pitch_out", std::min(how.step[VX_Z], volume[VX_Z]) * stride_of(volume, VX_Z)},
       {"scale", how.scale},
       {"source", reals},
       {"target", vx::output()}});
}

void mark(const vx::Call& call, const Field& field, const Field& marks, double level) {
  for (const auto part : {&Field::reals, &Field::imaginaries}) {
    call.launch(mark_kernel, vx::line_grid(size_of(field.shape)),
                {{"Real", vx::type(call.output().type)},
                 {"count", size_of(field.shape)},
                 {"level", level},
                 {"marks", marks.*part},
                 {"values", field.*part}});
  }
}

void subtract_phases(const vx::Call& call, const Field& field, const Field& other) {
  call.launch(phases_kernel, vx::line_grid(size_of(field.shape)),
              {{"Real", vx::type(call.output().type)},
               {"count", size_of(field.shape)},
               {"reals", field.reals},
               {"imaginaries", field.imaginaries},
               {"other_reals", other.reals},
               {"other_imaginaries", other.imaginaries}});
}

}  // namespace fourier
