// A real array as a complex one of half the size, which halves the work of its transform. Along y
// or z, the even places are the real parts and the odd ones the imaginary parts.
#pragma once

#include "field.hpp"

namespace fourier {

struct Folding {
  int axis;
  /// Of the complex array.
  Shape shape;

  /// The part of `shape` that a box of that size takes.
  [[nodiscard]] Shape halved(Shape size) const {
    size[axis] = vx::divide_up(size[axis], 2);
    return size;
  }
};

/// For a box of that size, with zeros added up to lengths that are quick to transform.
Folding padded_folding(const Shape& size);
/// Nothing if the lengths along y and z are both odd.
std::optional<Folding> exact_folding(const Shape& size);

/// The transform of the box, folded. `mode` and `flag` are as for `embedded`.
Field folded_spectrum(const vx::Call& call, const Source& source, const Folding& folding,
                      int mode = EMBED_VALUES, const vx::Scratch<uint32_t>* flag = nullptr);

/// Turns `spectrum` into that of the two arrays' circular convolution or correlation.
void convolve_folded(const vx::Call& call, const Field& spectrum, const Field& weights,
                     const Folding& folding, bool correlates);

/// Fills the call's region with the unfolded array from `start` on.
void extract_unfolded(const vx::Call& call, const Field& field, const Folding& folding,
                      const Shape& start, double scale);

/// Fills `volume` of the call's region and the next with the real and the imaginary parts of the
/// unfolded array's spectrum.
void extract_unfolded_spectrum(const vx::Call& call, const Field& spectrum, const Folding& folding,
                               int64_t volume);

}  // namespace fourier
