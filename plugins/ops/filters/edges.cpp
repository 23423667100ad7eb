// Filters that find or sharpen edges and spots, as blurs and expressions.
#include "derivatives.hpp"
#include "filters.hpp"

namespace filters {
namespace {

/// Takes the derivative of one order along each axis, and adds up a power of them.
std::string summed_derivatives(const vx::Step& step, int order, const char* power,
                               const char* finish) {
  std::string steps;
  std::string sum;
  for (const int axis : blurred_axes(step)) {
    const std::string id = vx::text("along_", vx::axis_letters[axis]);
    steps += derivative_steps(step, id, moved({}, axis, order));
    sum += vx::text(sum.empty() ? "" : " + ", id, power);
  }
  return steps + expression_step("sum", vx::text(finish, '(', sum, ')'));
}

/// The central difference along `axis`, smoothed with 1 2 1 along the other axes from `across` on.
std::string sobel_term(int axis, int across, int rank, const Offset& centre) {
  if (across == rank) {
    return vx::text('(', neighbour("image", moved(centre, axis, 1)), " - ",
                    neighbour("image", moved(centre, axis, -1)), ')');
  }
  const auto term = [&](int steps) {
    return sobel_term(axis, across + 1, rank, moved(centre, across, steps));
  };
  return across == axis ? term(0)
                        : vx::text('(', term(-1), " + 2 * ", term(0), " + ", term(1), ')');
}

std::string sobel_steps(const vx::Step& step) {
  const int rank = vx::spatial_rank(step.input());
  std::string sum;
  for (int axis = 0; axis < rank; ++axis) {
    sum += vx::text(axis == 0 ? "" : " + ", sobel_term(axis, 0, rank, {}), " ** 2");
  }
  return expression_step("magnitude", "sqrt(" + sum + ")");
}

std::string laplacian_steps(const vx::Step& step) {
  std::string sum;
  for (int axis = 0; axis < vx::spatial_rank(step.input()); ++axis) {
    for (const int side : {-1, 1}) {
      sum += vx::text(sum.empty() ? "(" : " + (", neighbour("image", moved({}, axis, side)),
                      " - image)");
    }
  }
  return expression_step("sum", sum);
}

}  // namespace

void add_edge_filters(vx::Plugin& plugin) {
  constexpr const char* units =
      "Derivatives are per unit length if sigma is physical, and else per voxel. An axis whose "
      "sigma is 0 takes no part.";
  const vx::Parameter border = vx::border_parameter();
  plugin.add({.name = "difference_of_gaussians",
              .summary = "The blur by sigma1 less the blur by sigma2: a band-pass filter.",
              .parameters = {sigma_parameter("sigma1"), sigma_parameter("sigma2"), border},
              .expansion =
                  "- {id: first, op: gaussian, in: image, sigma: $sigma1, border: $border}\n"
                  "- {id: second, op: gaussian, in: image, sigma: $sigma2, border: $border}\n"
                  "- {id: difference, op: expr, code: first - second}"});
  plugin.add({.name = "laplacian_of_gaussian",
              .summary = "The sum of a blur's second derivatives; bright spots are negative.",
              .help = units,
              .parameters = {sigma_parameter(), border},
              .expand = [](const vx::Step& step) { return summed_derivatives(step, 2, "", ""); }});
  plugin.add({.name = "gradient_magnitude",
              .summary = "The length of a blur's gradient.",
              .help = units,
              .parameters = {sigma_parameter(), border},
              .expand = [](const vx::Step& step) {
                return summed_derivatives(step, 1, " ** 2", "sqrt");
              }});
  plugin.add({.name = "sobel",
              .summary = "The length of the gradient by Sobel's operator, unnormalised.",
              .parameters = {border},
              .expand = sobel_steps});
  plugin.add({.name = "laplacian",
              .summary = "The sum of the second differences along each axis.",
              .parameters = {border},
              .expand = laplacian_steps});
  plugin.add({.name = "unsharp",
              .summary = "Sharpens: v + amount * (v - gaussian).",
              .parameters = {sigma_parameter(),
                             {.name = "amount",
                              .help = "How much detail is added.",
                              .default_value = "1",
                              .minimum = -HUGE_VAL},
                             border},
              .expansion = "- {id: blur, op: gaussian, sigma: $sigma, border: $border}\n"
                           "- {id: sharpen, op: expr, code: image + $amount * (image - blur)}"});
}

}  // namespace filters
