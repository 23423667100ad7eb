// W. Richardson, "Bayesian-based iterative method of image restoration", 1972, and L. Lucy, "An
// iterative technique for the rectification of observed distributions", 1974. As a chain of
// convolutions it tiles, and each of them pads under the border rule.
#include "fourier.hpp"

namespace fourier {
namespace {

void pass_on_if_positive(const vx::Call& call) {
  const auto sum = vx::value_of<double>(call.input_scalar(0));
  if (sum <= 0 || !std::isfinite(sum)) {
    throw vx::invalid(vx::text("the psf's values add up to ", sum,
                               ", but a point spread function needs a finite sum above 0"));
  }
  call.set_scalar(0, call.input_scalar(0));
}

std::string iteration_steps(const vx::Step& step) {
  check_kernel(step, "psf");
  const char* type = vx::type_name(real_type_of(step));
  std::string steps = vx::text("- {id: spread, op: expr, code: ", type, "(psf)}\n",
                               "- {id: moments, op: image_moments}\n"
                               "- {id: total, op: checked_psf_sum, in: moments.sum}\n"
                               "- {id: weights, op: expr, code: spread / total}\n"
                               "- {id: observed, op: expr, code: \"max(",
                               type, "(image), 0)\"}\n",
                               "- {id: range, op: image_range}\n"
                               "- {id: estimate0, op: expr, in: observed, code: 1, type: ",
                               type, "}\n");
  for (int round = 1; round <= step.number<int>("iterations"); ++round) {
    // Below the floor, a blur by FFT is mostly rounding error, which a division would blow up.
    steps +=
        vx::text("- {id: blur", round, ", op: convolve, in: [estimate", round - 1,
                 ", weights], border: $border}\n", "- {id: ratio", round,
                 ", op: expr, code: \"observed / max(blur", round,
                 round == 1 ? ", 1e-6)" : ", 1e-6 * range.max, 1e-30)", "\"}\n", "- {id: factor",
                 round, ", op: correlate_with_kernel, in: [ratio", round,
                 ", weights], border: $border}\n", "- {id: estimate", round,
                 ", op: expr, code: \"max(estimate", round - 1, " * factor", round, ", 0)\"}\n");
  }
  return steps;
}

}  // namespace

void add_richardson_lucy(vx::Plugin& plugin) {
  plugin.add(
      {.name = "richardson_lucy",
       .summary = "Deconvolves an image that a known point spread function has blurred.",
       .help = "Negative values count as zero. The border rule pads every convolution, which keeps "
               "edges from ringing; `constant` gives scikit-image's result, without its clipping.",
       .inputs = {{"image"},
                  {"psf", "Centred, of any size and scale; its voxels are taken to be the image's.",
                   VX_VALUE_IMAGE, VX_PORT_OWN_GRID}},
       .parameters = {{.name = "iterations",
                       .kind = VX_PARAMETER_INTEGER,
                       .help = "More of them sharpen further and amplify noise; 10 to 50 is usual.",
                       .minimum = 1,
                       .maximum = 500},
                      vx::border_parameter()},
       .expand = iteration_steps});
  plugin.add({.name = "checked_psf_sum",
              .inputs = {{"sum", "", VX_VALUE_SCALAR}},
              .outputs = {{"total", "", VX_VALUE_SCALAR}},
              .flags = vx::on_every_device | VX_OPERATION_INTERNAL,
              .run = pass_on_if_positive});
}

}  // namespace fourier
