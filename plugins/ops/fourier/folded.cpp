#include "folded.hpp"

#include "folded_product.kernel.h"
#include "transform.hpp"
#include "unfold_spectrum.kernel.h"

namespace fourier {

Folding padded_folding(const Shape& size) {
  Folding folding{size[VX_Z] >= size[VX_Y] ? VX_Z : VX_Y, {}};
  std::ranges::transform(folding.halved(size), folding.shape.begin(), fast_length);
  return folding;
}

std::optional<Folding> exact_folding(const Shape& size) {
  for (const int axis : {VX_Z, VX_Y}) {
    if (size[axis] % 2 == 0) {
      Folding folding{axis, size};
      folding.shape[axis] /= 2;
      return folding;
    }
  }
  return std::nullopt;
}

Field folded_spectrum(const vx::Call& call, const Source& source, const Folding& folding, int mode,
                      const vx::Scratch<uint32_t>* flag) {
  const Shape filled = folding.halved(source.size);
  const Shape held = held_shape(call, filled, folding.shape);
  const auto half = [&](int64_t parity) {
    Source part = source;
    part.start[folding.axis] += parity;
    part.size[folding.axis] = vx::divide_up(source.size[folding.axis] - parity, 2);
    part.step[folding.axis] = 2;
    return embedded(call, part, held, mode, flag);
  };
  Field field{held, half(0), half(1)};
  transform_padded(call, field, filled, folding.shape);
  return field;
}

void convolve_folded(const vx::Call& call, const Field& spectrum, const Field& weights,
                     const Folding& folding, bool correlates) {
  const Field roots = roots_of_unity(call, folding.shape[folding.axis]);
  Shape threads = folding.shape;
  threads[folding.axis] = threads[folding.axis] / 2 + 1;
  call.launch(folded_product_kernel, {threads, {32, 4, 1}},
              {{"Real", vx::type(call.output().type)},
               {"width", folding.shape[VX_X]},
               {"height", folding.shape[VX_Y]},
               {"depth", folding.shape[VX_Z]},
               {"folds_z", folding.axis == VX_Z ? 1 : 0},
               {"correlates", correlates ? 1 : 0},
               {"root_reals", roots.reals},
               {"root_imaginaries", roots.imaginaries},
               {"reals", spectrum.reals},
               {"imaginaries", spectrum.imaginaries},
               {"other_reals", weights.reals},
               {"other_imaginaries", weights.imaginaries}});
}

void extract_unfolded(const vx::Call& call, const Field& field, const Folding& folding,
                      const Shape& start, double scale) {
  for (int64_t first = 0; first < std::min<int64_t>(call.region().extent[folding.axis], 2);
       ++first) {
    const int64_t place = start[folding.axis] + first;
    Extraction how{.start = start, .scale = scale};
    how.start[folding.axis] = place / 2;
    how.first[folding.axis] = first;
    how.step[folding.axis] = 2;
    extract(call, place % 2 == 0 ? field.reals : field.imaginaries, field.shape, how);
  }
}

void extract_unfolded_spectrum(const vx::Call& call, const Field& spectrum, const Folding& folding,
                               int64_t volume) {
  const Field roots = roots_of_unity(call, 2 * folding.shape[folding.axis]);
  call.launch(unfold_spectrum_kernel, {folding.shape, {32, 4, 1}},
              {{"Real", vx::type(call.output().type)},
               {"width", folding.shape[VX_X]},
               {"height", folding.shape[VX_Y]},
               {"depth", folding.shape[VX_Z]},
               {"folds_z", folding.axis == VX_Z ? 1 : 0},
               {"first", volume * 2 * size_of(folding.shape)},
               {"root_reals", roots.reals},
               {"root_imaginaries", roots.imaginaries},
               {"reals", spectrum.reals},
               {"imaginaries", spectrum.imaginaries},
               {"target", vx::output()}});
}

}  // namespace fourier
