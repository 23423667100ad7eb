// P. Perona and J. Malik, "Scale-space and edge detection using anisotropic diffusion", 1990, with
// the differences and the conductance of ITK's GradientAnisotropicDiffusionImageFilter.
#include "derivatives.hpp"
#include "filters.hpp"

namespace filters {
namespace {

double time_step_of(const vx::Step& step) {
  const vx_image_info& image = step.input();
  const int rank = vx::spatial_rank(image);
  if (!step.has("time_step")) {
    return *std::min_element(image.spacing, image.spacing + rank) / (2 << rank);
  }
  double rate = 0;
  for (int axis = 0; axis < rank; ++axis) {
    rate += 2 / image.spacing[axis];
  }
  if (step.number("time_step") > 1 / rate) {
    throw vx::invalid(vx::text("at this spacing, a `time_step` above ", 1 / rate,
                               " is unstable; take more iterations instead"),
                      "time_step");
  }
  return step.number("time_step");
}

/// The expressions of one iteration.
struct Stencil {
  const vx_image_info& grid;
  std::string image;

  [[nodiscard]] std::string slope(const Offset& to, const Offset& from, double length) const {
    return code_text("((", neighbour(image, to), " - ", neighbour(image, from), ") * ", 1 / length,
                     ')');
  }

  [[nodiscard]] std::string central(const Offset& at, int axis) const {
    return slope(moved(at, axis, 1), moved(at, axis, -1), 2 * grid.spacing[axis]);
  }

  [[nodiscard]] std::string squared_gradient() const {
    std::string sum;
    for (int axis = 0; axis < vx::spatial_rank(grid); ++axis) {
      sum += vx::text(axis == 0 ? "" : " + ", central({}, axis), " ** 2");
    }
    return sum;
  }

  /// What flows in through one face of a voxel.
  [[nodiscard]] std::string flux(int axis, int side) const {
    const Offset beyond = moved({}, axis, side);
    const std::string through = slope(beyond, {}, grid.spacing[axis]);
    std::string squares = through + " ** 2";
    for (int across = 0; across < vx::spatial_rank(grid); ++across) {
      if (across != axis) {
        squares +=
            vx::text(" + 0.25 * (", central({}, across), " + ", central(beyond, across), ") ** 2");
      }
    }
    return vx::text(through, " * exp((", squares, ") * rate)");
  }
};

std::string diffusion_steps(const vx::Step& step) {
  const double time_step = time_step_of(step);
  Stencil stencil{step.input(), "image"};
  std::string steps;
  for (int iteration = 1; iteration <= step.number<int>("iterations"); ++iteration) {
    const std::string typical = vx::text("typical", iteration);
    steps += expression_step(vx::text("gradient", iteration), stencil.squared_gradient());
    steps += vx::text("- {id: ", typical, ", op: image_moments}\n");
    std::string fluxes;
    for (int axis = 0; axis < vx::spatial_rank(step.input()); ++axis) {
      fluxes +=
          vx::text(axis == 0 ? "" : " + ", stencil.flux(axis, 1), " + ", stencil.flux(axis, -1));
    }
    const std::string code =
        code_text("rate = -0.5 / max(", typical, ".mean * $conductance ** 2, 1e-36); ",
                  stencil.image, " + ", time_step, " * (", fluxes, ')');
    stencil.image = vx::text("iteration", iteration);
    steps += expression_step(stencil.image, code);
  }
  return steps;
}

}  // namespace

vx::Operation anisotropic_diffusion() {
  return {.name = "anisotropic_diffusion",
          .summary = "Smooths within regions, and little across their edges.",
          .help = "As ITK's GradientAnisotropicDiffusionImageFilter, with the image's spacing.",
          .parameters = {{.name = "iterations",
                          .kind = VX_PARAMETER_INTEGER,
                          .help = "More of them smooth further.",
                          .default_value = "5",
                          .minimum = 1,
                          .maximum = 500},
                         {.name = "conductance",
                          .help = "Edges steeper than this many typical gradients are kept.",
                          .default_value = "1",
                          .minimum = 0,
                          .maximum = 1e6},
                         {.name = "time_step",
                          .help = "By default the least spacing over 8 in 2D, and over 16 in 3D.",
                          .minimum = 0,
                          .flags = VX_PARAMETER_OPTIONAL},
                         vx::border_parameter()},
          .expand = diffusion_steps};
}

}  // namespace filters
