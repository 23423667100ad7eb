// Grey morphology with flat windows, in the input's type.
#include "difference.kernel.h"
#include "filters.hpp"
#include "separable.hpp"
#include "window.hpp"

namespace filters {
namespace {

constexpr const char* same_window = "radius: $radius, shape: $shape, border: $border";

vx::Operation with_window(const char* name, const char* summary,
                          std::string (*expand)(const vx::Step&)) {
  return {.name = name,
          .summary = summary,
          .parameters = {vx::radius_parameter(), shape_parameter(), vx::border_parameter()},
          .expand = expand};
}

template <int combine>
std::string by_shape(const vx::Step& step) {
  const char* kind = combine == COMBINE_LEAST ? "minimum" : "maximum";
  return is_box(step) ? vx::text("[{op: box_", kind, ", radius: $radius, border: $border}]")
                      : vx::text("[{op: window_", kind, ", ", same_window, "}]");
}

template <int combine>
vx::Operation over_box(const char* name) {
  return separable<box_radius, box_taps, combine>(
      {.name = name,
       .parameters = {vx::radius_parameter(), vx::border_parameter()},
       .flags = VX_OPERATION_INTERNAL});
}

/// An expression fuses, but would take wide integers through float64.
std::string difference_step(vx_type type, const std::string& a, const std::string& b) {
  return vx::is_float(type) || vx::type_bytes(type) <= 2
             ? vx::text("- {id: difference, op: expr, code: ", a, " - ", b,
                        ", type: ", vx::type_name(type), "}\n")
             : vx::text("- {id: difference, op: integer_difference, in: [", a, ", ", b, "]}\n");
}

std::string window_step(const char* id, const char* operation, const char* input) {
  return vx::text("- {id: ", id, ", op: ", operation, ", in: ", input, ", ", same_window, "}\n");
}

std::string opening(const vx::Step&) {
  return window_step("eroded", "erode", "image") + window_step("opened", "dilate", "eroded");
}

std::string closing(const vx::Step&) {
  return window_step("dilated", "dilate", "image") + window_step("closed", "erode", "dilated");
}

std::string less_its_opening(const vx::Step& step) {
  return opening(step) + difference_step(step.input().type, "image", "opened");
}

std::string closing_less_it(const vx::Step& step) {
  return closing(step) + difference_step(step.input().type, "closed", "image");
}

std::string dilation_less_erosion(const vx::Step& step) {
  return window_step("dilated", "dilate", "image") + window_step("eroded", "erode", "image") +
         difference_step(step.input().type, "dilated", "eroded");
}

vx::Operation local_maxima() {
  vx::Parameter radius = vx::radius_parameter();
  radius.default_value = "1";
  return {.name = "local_maxima",
          .summary = "The mask of voxels that are the greatest of their box, unless it is flat.",
          .parameters = {radius, vx::border_parameter()},
          .expansion =
              "- {id: greatest, op: dilate, in: image, radius: $radius, border: $border}\n"
              "- {id: least, op: erode, in: image, radius: $radius, border: $border}\n"
              "- {id: compare, op: expr, code: image == greatest and image > least}"};
}

void subtract_integers(const vx::Call& call) {
  const int64_t count = vx::element_count(call.region());
  const vx_type type = call.input().type;
  constexpr double infinity = std::numeric_limits<double>::infinity();
  call.launch(difference_kernel, vx::line_grid(count),
              {{"Pixel", vx::type(type)},
               {"count", count},
               {"lowest", vx::converted(vx::scalar(-infinity), type)},
               {"highest", vx::converted(vx::scalar(infinity), type)},
               {"first", vx::input(0)},
               {"second", vx::input(1)},
               {"target", vx::output()}});
}

}  // namespace

void add_morphology(vx::Plugin& plugin) {
  plugin.add(with_window("erode", "The least value of a window.", by_shape<COMBINE_LEAST>));
  plugin.add(with_window("dilate", "The greatest value of a window.", by_shape<COMBINE_GREATEST>));
  plugin.add(with_window("top_hat",
                         "The image less its opening, which removes a smooth background.",
                         less_its_opening));
  plugin.add(
      with_window("open", "Erodes and then dilates, which removes small bright things.", opening));
  plugin.add(
      with_window("close", "Dilates and then erodes, which fills small dark gaps.", closing));
  plugin.add(with_window("black_hat", "The closing less the image, which finds small dark things.",
                         closing_less_it));
  plugin.add(with_window("morphological_gradient", "The dilation less the erosion.",
                         dilation_less_erosion));
  plugin.add(local_maxima());
  plugin.add(over_box<COMBINE_LEAST>("box_minimum"));
  plugin.add(over_box<COMBINE_GREATEST>("box_maximum"));
  plugin.add(picking<COMBINE_LEAST>({.name = "window_minimum", .flags = VX_OPERATION_INTERNAL}));
  plugin.add(picking<COMBINE_GREATEST>({.name = "window_maximum", .flags = VX_OPERATION_INTERNAL}));
  plugin.add({.name = "integer_difference",
              .inputs = {{"a"}, {"b"}},
              .flags = vx::on_every_device | VX_OPERATION_INTERNAL,
              .tiling = VX_TILING_LOCAL,
              .run = subtract_integers});
}

}  // namespace filters
