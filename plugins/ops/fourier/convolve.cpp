// Both methods work on a copy of the tile that is padded under the border rule, so the Fourier
// method never wraps around, and tiles (overlap-save).
#include "convolve_directly.kernel.h"
#include "folded.hpp"
#include "fourier.hpp"
#include "transform.hpp"

namespace fourier {
namespace {

/// It also bounds a thread's loop turns.
constexpr int64_t most_direct_taps = 4096;
/// How many taps take as long as the Fourier method does for each complex number and doubling of
/// their count. It lies between a CPU's figure and a GPU's, since all devices must go the same way.
constexpr double taps_per_doubling = 12;

Shape taps_of(const vx::Step& step) { return shape_of(vx::whole(step.input(1))); }

Shape padded_shape(const vx::Step& step, const vx_region& region) {
  Shape shape = shape_of(region);
  for (int axis = VX_X; axis <= VX_Z; ++axis) {
    shape[axis] += taps_of(step)[axis] - 1;
  }
  return shape;
}

/// It is judged on the whole image, so that all tiles go the same way.
bool is_direct(const vx::Step& step) {
  const vx_region all = vx::whole(step.input());
  const int64_t taps = size_of(taps_of(step));
  const auto padded = static_cast<double>(size_of(padded_folding(padded_shape(step, all)).shape));
  return taps <= most_direct_taps && static_cast<double>(size_of(shape_of(all)) * taps) <=
                                         taps_per_doubling * padded * std::log2(2 * padded);
}

class Convolution {
 public:
  Convolution(const vx::Call& call, bool flips) : call_(call), flips_(flips) {
    for (int axis = VX_X; axis <= VX_Z; ++axis) {
      const int64_t before = (flips ? taps_[axis] - 1 : taps_[axis]) / 2;
      box_.start[axis] = call.region().start[axis] - call.input_region().start[axis] - before;
      first_tap_[axis] = flips ? taps_[axis] - 1 : 0;
    }
  }

  void directly() const {
    const Shape tile = shape_of(call_.region());
    Shape shape = box_.size;
    shape[VX_X] += 3;  // Threads read four values at a time.
    const Reals padded = embedded(call_, box_, shape);
    call_.launch(convolve_directly_kernel,
                 {{vx::divide_up(tile[VX_X], 4), tile[VX_Y], tile[VX_Z]}, {32, 4, 1}},
                 {{"Real", vx::type(call_.output().type)},
                  {"width", tile[VX_X]},
                  {"height", tile[VX_Y]},
                  {"row_pitch", stride_of(shape, VX_Y)},
                  {"plane_pitch", stride_of(shape, VX_Z)},
                  {"corner", index_of(shape, first_tap_)},
                  {"direction", flips_ ? -1 : 1},
                  {"taps_x", taps_[VX_X]},
                  {"taps_y", taps_[VX_Y]},
                  {"taps_z", taps_[VX_Z]},
                  {"padded", padded},
                  {"weights", vx::input(1)},
                  {"target", vx::output()}});
  }

  /// A value that is not finite would reach every result. So it counts as zero, and a second
  /// convolution finds the windows that hold one.
  void by_fourier() const {
    const auto flag = call_.scratch<uint32_t>(1);
    flag.fill(0);
    const auto gain = static_cast<double>(size_of(folding_.shape));
    const Field sums = filtered(EMBED_FINITE, EMBED_VALUES, &flag);
    if (vx::is_float(call_.input().type) && flag.download()[0] != 0) {
      mark(call_, sums, filtered(EMBED_IS_NOT_FINITE, EMBED_IS_NOT_ZERO, nullptr), gain / 2);
    }
    extract_unfolded(call_, sums, folding_, first_tap_, 1 / gain);
  }

 private:
  [[nodiscard]] Field filtered(int image_mode, int kernel_mode,
                               const vx::Scratch<uint32_t>* flag) const {
    Field field = folded_spectrum(call_, box_, folding_, image_mode, flag);
    convolve_folded(call_, field,
                    folded_spectrum(call_, whole_input(call_, 1), folding_, kernel_mode), folding_,
                    !flips_);
    transform_back(call_, field);
    return field;
  }

  const vx::Call& call_;
  bool flips_;
  Shape taps_ = taps_of(call_);
  Source box_ = {.size = padded_shape(call_, call_.region()), .border = call_.choice("border")};
  Folding folding_ = padded_folding(box_.size);
  /// The place in the box that the first weight meets, for the tile's first voxel.
  Shape first_tap_{};
};

vx::Needed input_region(const vx::Step& step, uint32_t input, const vx_region& region) {
  const Shape taps = taps_of(step);
  if (input == 0) {
    return vx::with_halo(region, {taps[VX_X] / 2, taps[VX_Y] / 2, taps[VX_Z] / 2},
                         step.choice("border"));
  }
  vx::Needed needed{region};
  std::fill_n(needed.region.start, taps.size(), 0);
  std::ranges::copy(taps, needed.region.extent);
  return needed;
}

/// One more array is for a CPU's converted copy of the image.
int64_t scratch_bytes(const vx::Step& step, const vx_device_info& device, const vx_region& region) {
  const vx_type type = step.output().type;
  Shape shape = padded_shape(step, region);
  if (is_direct(step)) {
    shape[VX_X] += 3;
    return 2 * size_of(shape) * vx::type_bytes(type);
  }
  // A tile shorter than the kernel would spend nearly all of its time on padding. It is charged as
  // one of that length, so that too little memory is an error and not an endless run.
  for (int axis = VX_X; axis <= VX_Z; ++axis) {
    const int64_t taps = taps_of(step)[axis];
    shape[axis] = std::max(shape[axis], std::min(taps, step.input().shape[axis]) + taps - 1);
  }
  const Shape folded = padded_folding(shape).shape;
  return (6 * size_of(folded) + size_of(shape)) * vx::type_bytes(type) +
         transform_bytes(folded, type, device);
}

template <bool flips>
vx::Operation convolving(vx::Operation operation) {
  operation.inputs = {{"image"},
                      {"kernel", "Of any size; its voxels are taken to be the image's.",
                       VX_VALUE_IMAGE, VX_PORT_OWN_GRID}};
  operation.parameters = {vx::border_parameter()};
  operation.flags |= vx::on_every_device;
  operation.infer = [](const vx::Step& step, vx::Outputs outputs) {
    check_kernel(step, "kernel");
    outputs[0]->type = real_type_of(step);
  };
  operation.tiling = VX_TILING_LOCAL;
  operation.input_region = input_region;
  operation.scratch_bytes = scratch_bytes;
  operation.cost = [](const vx::Step& step) {
    return is_direct(step) ? 0.5 * static_cast<double>(size_of(taps_of(step))) : 32;
  };
  operation.run = [](const vx::Call& call) {
    const Convolution convolution(call, flips);
    is_direct(call) ? convolution.directly() : convolution.by_fourier();
  };
  return operation;
}

}  // namespace

void check_kernel(const vx::Step& step, const char* name) {
  const vx_image_info& image = step.input();
  for (int axis = VX_Y; axis <= VX_T; ++axis) {
    const int64_t length = step.input(1).shape[axis];
    if (length > 1 && !vx::has_axis(image, axis)) {
      throw vx::invalid(vx::text("the ", name, " has the axis ", vx::axis_letters[axis],
                                 ", which the image lacks; the image comes first in `in`"));
    }
    if (length > 1 && axis > VX_Z && length != image.shape[axis]) {
      throw vx::invalid(vx::text("along ", vx::axis_letters[axis], ", the ", name,
                                 " must have the length 1 or the image's ", image.shape[axis],
                                 ", not ", length));
    }
  }
}

void add_convolution(vx::Plugin& plugin) {
  plugin.add(convolving<true>(
      {.name = "convolve",
       .summary = "Convolves an image with a kernel.",
       .help = "As scipy.ndimage.convolve, directly or by FFT, whichever costs less."}));
  plugin.add(convolving<false>({.name = "correlate_with_kernel",
                                .summary = "As scipy.ndimage.correlate: convolve's adjoint.",
                                .flags = VX_OPERATION_INTERNAL}));
}

}  // namespace fourier
