// Operations that sample an image on another grid, or through a transform.
#include <iomanip>
#include <numbers>

#include "geometry.hpp"
#include "sampler.hpp"
#include "sampling.hpp"
#include "transform_file.hpp"

namespace geometry {
namespace {

/// Text that reads back as the same number.
std::string exactly(double number) { return vx::text(std::setprecision(17), number); }

const vx_image_info& reference_of(const vx::Step& step) {
  const vx_image_info& reference = step.input(step.input_count() > 1 ? 1 : 0);
  if (vx::spatial_rank(reference) != vx::spatial_rank(step.input())) {
    throw vx::invalid(vx::text("the image has ", vx::spatial_rank(step.input()),
                               " spatial axes, but the second input has ",
                               vx::spatial_rank(reference), "; slice or stack one of them"));
  }
  return reference;
}

/// From the reference's indices, through a physical transform, to the image's.
Affine index_map(const vx::Step& step, const Affine& transform) {
  const vx_image_info& image = step.input();
  Affine map = point_to_index(image) * transform * index_to_point(reference_of(step), image.unit);
  for (int absent = vx::spatial_rank(image); absent < 3; ++absent) {
    map.matrix[absent] = {};
    map.offset[absent] = 0;
  }
  return map;
}

std::string sampling_step(const vx::Step& step, const Affine& map, const std::string& inputs) {
  fraction_bits(map, step.input(), reference_of(step));
  std::string numbers;
  for (int index = 0; index < 12; ++index) {
    numbers += index > 0 ? ", " : "";
    numbers += exactly(index < 9 ? map.matrix[index / 3][index % 3] : map.offset[index - 9]);
  }
  return vx::text("- {id: sampled, op: sample_grid, in: [", inputs, "], map: [", numbers,
                  "], interpolation: $interpolation, outside: $outside}");
}

Affine listed_map(const vx::Step& step) {
  const vx_argument& listed = step.argument("map");
  if (listed.count != 12) {
    throw vx::invalid("`map` needs a matrix of 9 numbers and an offset of 3", "map");
  }
  Affine map;
  for (int index = 0; index < 12; ++index) {
    (index < 9 ? map.matrix[index / 3][index % 3] : map.offset[index - 9]) = listed.numbers[index];
  }
  return map;
}

void infer_sampled(const vx::Step& step, vx::Outputs outputs) {
  const vx_image_info& reference = reference_of(step);
  vx_image_info& result = *outputs[0];
  std::copy_n(reference.shape, 3, result.shape);
  std::ranges::copy(reference.spacing, result.spacing);
  std::ranges::copy(reference.origin, result.origin);
  std::ranges::copy(reference.direction, result.direction);
  result.unit = reference.unit;
  if (step.input_count() > 2 && vx::has_axis(reference, VX_T) && !vx::has_axis(result, VX_T)) {
    vx::set_axis(result, VX_T, reference.shape[VX_T]);
    result.time_step = reference.time_step;
  }
  finish_sampled(step, listed_map(step), result);
}

/// The numbers of a parameter that was given, which must be `count` and finite.
std::span<const double> numbers_of(const vx::Step& step, const char* name, int count) {
  const vx_argument& argument = step.argument(name);
  const std::span numbers(argument.numbers, argument.count);
  if (argument.present != 0 &&
      (std::ssize(numbers) != count ||
       !std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); }))) {
    throw vx::invalid(vx::text('`', name, "` needs ", count, " finite numbers for an image with ",
                               vx::spatial_rank(step.input()), " spatial axes"),
                      name);
  }
  return numbers;
}

Affine transform_of(const vx::Step& step) {
  const int rank = vx::spatial_rank(step.input());
  if (step.has("transform")) {
    if (step.has("matrix") || step.has("offset")) {
      throw vx::invalid("give either `transform`, or `matrix` and `offset`", "transform");
    }
    return read_transform(step.argument("transform").text, rank);
  }
  Affine transform;
  const auto matrix = numbers_of(step, "matrix", rank * rank);
  for (int index = 0; index < std::ssize(matrix); ++index) {
    transform.matrix[index / rank][index % rank] = matrix[index];
  }
  std::ranges::copy(numbers_of(step, "offset", rank), transform.offset.begin());
  return transform;
}

std::string affine_steps(const vx::Step& step) {
  return sampling_step(step, index_map(step, transform_of(step)),
                       step.input_count() > 1 ? "image, reference" : "image");
}

std::string warp_steps(const vx::Step& step) {
  const vx_image_info& image = step.input();
  const vx_image_info& field = reference_of(step);
  const int rank = vx::spatial_rank(image);
  if (!vx::has_axis(field, VX_C) || field.shape[VX_C] != rank) {
    throw vx::invalid(vx::text("the field needs ", rank, " channels, one for each spatial axis, ",
                               "but has ", field.shape[VX_C]));
  }
  if (vx::has_axis(image, VX_T) && vx::has_axis(field, VX_T) &&
      image.shape[VX_T] != field.shape[VX_T]) {
    throw vx::invalid("the image and the field differ in their time points; crop one of them");
  }
  const Affine map = index_map(step, {});
  vx_image_info physical = vx::blank_info();
  physical.unit = field.unit;
  const Affine to_voxels = point_to_index(image) * index_to_point(physical, image.unit);
  const int bits = fraction_bits(map, image, field);
  const bool is_precise =
      interpolation_of(step) != Interpolation::nearest && sampled_type(step) == VX_FLOAT64;
  std::string steps;
  for (int axis = 0; axis < rank; ++axis) {
    steps +=
        vx::text("- {id: along", axis, ", op: slice, in: field, axis: c, index: ", axis, "}\n");
  }
  std::string inputs = "image, field";
  const std::string far = exactly(largest_shift);
  for (int row = 0; row < rank; ++row) {
    std::string sum = "0";
    for (int axis = 0; axis < rank; ++axis) {
      sum += vx::text(" + (", exactly(std::ldexp(to_voxels.matrix[row][axis], bits)), ") * ",
                      is_precise ? "float64" : "", "(along", axis, ")");
    }
    steps += vx::text("- {id: shift", row, ", op: expr, code: 'd = ", sum,
                      "; int64(where(abs(d) < ", far, ", d, ", far, "))'}\n");
    inputs += vx::text(", shift", row);
  }
  return steps + sampling_step(step, map, inputs);
}

double radians_of(const vx::Step& step) { return step.number("angle") * std::numbers::pi / 180; }

Affine shear_map(const vx::Step& step) {
  const vx_image_info& image = step.input();
  const uint32_t axis = step.choice("axis");
  const double shift = std::cos(radians_of(step)) * image.spacing[VX_Z] / image.spacing[axis];
  Affine map;
  map.matrix[axis][VX_Z] = -shift;
  map.offset[axis] = std::min(shift, 0.0) * static_cast<double>(image.shape[VX_Z] - 1);
  return map;
}

void infer_deskewed(const vx::Step& step, vx::Outputs outputs) {
  vx_image_info& image = *outputs[0];
  if (!vx::has_axis(image, VX_Z)) {
    throw vx::invalid("deskew needs planes along z, but the image's axes are " +
                      vx::axes_text(image));
  }
  if (!(step.number("angle") > 0) || step.number("angle") >= 180) {
    throw vx::invalid("`angle` must lie between 0 and 180 degrees", "angle");
  }
  const uint32_t axis = step.choice("axis");
  const Affine map = shear_map(step);
  const double growth =
      std::abs(map.matrix[axis][VX_Z]) * static_cast<double>(image.shape[VX_Z] - 1);
  image.shape[axis] += vx::cast<int32_t>(std::ceil(growth - 1e-6));
  move_origin(image, map.offset);
  image.spacing[VX_Z] *= std::sin(radians_of(step));
  finish_sampled(step, map, image);
}

vx::Port own_grid(const char* name, const char* help, uint32_t flags = 0) {
  return {name, help, VX_VALUE_IMAGE, VX_PORT_OWN_GRID | flags};
}

}  // namespace

std::vector<vx::Operation> transforming_operations() {
  static constexpr MapOf listed = listed_map;
  static constexpr MapOf sheared = shear_map;
  return {
      {.name = "resample_like",
       .summary = "Samples the image on another's grid, by their places in space.",
       .inputs = {{"image"}, own_grid("reference", "Gives the grid; its voxels are not used.")},
       .parameters = with_sampling_parameters({}),
       .expansion = "- {op: affine, in: [image, reference], interpolation: $interpolation, "
                    "outside: $outside}"},
      {.name = "affine",
       .summary = "Samples the image through an affine transform, as ITK does.",
       .help = "input point = matrix * output point + offset, in LPS and the image's unit.",
       .inputs = {{"image"},
                  own_grid("reference", "Gives the grid; by default the image does.",
                           VX_PORT_OPTIONAL)},
       .parameters = with_sampling_parameters(
           {optional_parameter("matrix", VX_PARAMETER_NUMBERS, "By rows; by default the identity."),
            optional_parameter("offset", VX_PARAMETER_NUMBERS, "By default zero."),
            optional_parameter("transform", VX_PARAMETER_FILE,
                               "An ITK text file (.tfm), in their place.")}),
       .expand = affine_steps},
      {.name = "warp",
       .summary = "Samples the image through a displacement field, as ITK does.",
       .help = "input point = output point + field, on the field's grid. Where the field is not "
               "finite, the result is `outside`.",
       .inputs = {{"image"},
                  own_grid("field", "Physical lengths in LPS, with x, y and z along c.")},
       .parameters = with_sampling_parameters({}),
       .expand = warp_steps},
      sampling(&listed, {.name = "sample_grid",
                         .summary = "Samples the image through a map of indices.",
                         .inputs = {{"image"},
                                    own_grid("reference", "", VX_PORT_OPTIONAL),
                                    own_grid("shift_x", "", VX_PORT_OPTIONAL),
                                    own_grid("shift_y", "", VX_PORT_OPTIONAL),
                                    own_grid("shift_z", "", VX_PORT_OPTIONAL)},
                         .parameters = with_sampling_parameters({{"map", VX_PARAMETER_NUMBERS}}),
                         .flags = VX_OPERATION_INTERNAL,
                         .infer = infer_sampled}),
      sampling(&sheared,
               {.name = "deskew",
                .summary = "Undoes the shear of a stage-scanned light-sheet volume.",
                .help = "The z spacing is the stage's step. Each plane moves by step * cos(angle) "
                        "from the one before, and the z spacing becomes step * sin(angle).",
                .parameters = with_sampling_parameters(
                    {{.name = "angle",
                      .help = "Between the sheet and the scan; above 90 the planes move backwards.",
                      .unit = "degrees"},
                     {"axis", VX_PARAMETER_CHOICE, "Along which planes move.", "x", {"x", "y"}}}),
                .infer = infer_deskewed})};
}

}  // namespace geometry
