#include "geometry.hpp"

namespace geometry {
namespace {

/// What the step leaves alone keeps its physical size.
void change_unit(vx_image_info& image, uint32_t unit) {
  if (image.unit != VX_UNIT_NONE && unit != VX_UNIT_NONE) {
    for (int axis = VX_X; axis <= VX_Z; ++axis) {
      const double factor = vx::millimetres(image.unit) / vx::millimetres(unit);
      image.spacing[axis] *= vx::has_axis(image, axis) ? factor : 1;
      image.origin[axis] *= factor;
    }
  }
  image.unit = unit;
}

void set_given(const vx_argument& argument, double* values) {
  for (int axis = VX_X; axis <= VX_Z; ++axis) {
    values[axis] =
        (argument.axes & vx::axis_bit(axis)) != 0 ? argument.per_axis[axis] : values[axis];
  }
}

void set_direction(const vx_argument& argument, vx_image_info& image) {
  const int rank = argument.count == 9 ? 3 : vx::spatial_rank(image);
  if (argument.count != rank * rank) {
    throw vx::invalid(vx::text("`direction` needs ", rank, " rows of ", rank, " numbers"),
                      "direction");
  }
  double* const m = image.direction;
  std::ranges::copy(vx::blank_info().direction, m);
  for (int index = 0; index < rank * rank; ++index) {
    m[index / rank * 3 + index % rank] = argument.numbers[index];
  }
  for (int axis = VX_X; axis <= VX_Z; ++axis) {
    const double length = std::hypot(m[axis], m[3 + axis], m[6 + axis]);
    if (!(std::abs(length - 1) < 0.01)) {
      throw vx::invalid("each column of `direction` must have length 1; `spacing` gives the scale",
                        "direction");
    }
    for (int row = 0; row < 3 && std::abs(length - 1) > 1e-6; ++row) {
      m[3 * row + axis] /= length;
    }
  }
  const double volume = m[0] * (m[4] * m[8] - m[5] * m[7]) - m[1] * (m[3] * m[8] - m[5] * m[6]) +
                        m[2] * (m[3] * m[7] - m[4] * m[6]);
  if (std::abs(volume) < 1e-6) {
    throw vx::invalid("the columns of `direction` must be independent", "direction");
  }
}

void infer(const vx::Step& step, vx::Outputs outputs) {
  vx_image_info& image = *outputs[0];
  if (step.has("unit")) {
    change_unit(image, step.choice("unit"));
  }
  set_given(step.argument("spacing"), image.spacing);
  set_given(step.argument("origin"), image.origin);
  if (!(std::ranges::min(image.spacing) > 0)) {
    throw vx::invalid("`spacing` must be positive", "spacing");
  }
  if (step.has("direction")) {
    set_direction(step.argument("direction"), image);
  }
}

}  // namespace

vx::Operation set_geometry() {
  return {
      .name = "set_geometry",
      .summary = "Sets spacing, origin, direction or unit, and changes no voxel.",
      .help =
          "Its numbers are in its `unit`, or else the image's. What it leaves out keeps its "
          "physical size.",
      .parameters = {optional_parameter("spacing", VX_PARAMETER_PER_AXIS, "Between voxel centres."),
                     optional_parameter("origin", VX_PARAMETER_PER_AXIS,
                                        "The first voxel's centre, in LPS."),
                     optional_parameter(
                         "direction", VX_PARAMETER_NUMBERS,
                         "The rows of a matrix whose columns are the x, y and z axes."),
                     optional_parameter("unit", VX_PARAMETER_CHOICE, "Of the spacing and origin.",
                                        {"none", "mm", "um", "nm"})},
      .infer = infer,
      .expression = "image"};
}

}  // namespace geometry
