// These are exact. They keep the type, or take the smallest that holds all that they may select.
#include "pointwise.hpp"

namespace pointwise {
namespace {

constexpr char lesser[] = "min(a, b)";
constexpr char greater[] = "max(a, b)";

void check_range(const vx::Step& step, vx::Outputs) {
  if (!(step.number("min") <= step.number("max"))) {
    throw vx::invalid("`min` must not be above `max`", "min");
  }
}

void keep_type(const vx::Step& step, vx::Outputs outputs) { outputs[0]->type = step.input().type; }

}  // namespace

void add_selection(vx::Plugin& plugin) {
  plugin.add(with_image_or_value<lesser>("minimum", "The lesser of a and b."));
  plugin.add(with_image_or_value<greater>("maximum", "The greater of a and b."));
  plugin.add({.name = "where",
              .summary = "a where the condition is set, and otherwise b.",
              .inputs = {{"condition"}, {"a"}, {"b"}},
              .expression = "where(condition, a, b)"});
  plugin.add({.name = "mask",
              .summary = "The image where the mask is set.",
              .inputs = {{"image"}, {"mask"}},
              .parameters = {{"outside", VX_PARAMETER_NUMBER, "The value everywhere else.", "0"}},
              .expression = "where(mask, image, $outside)"});
  plugin.add({.name = "clamp",
              .summary = "Limits values to a range.",
              .parameters = {{"min", VX_PARAMETER_NUMBER, "The least result.", "-inf"},
                             {"max", VX_PARAMETER_NUMBER, "The greatest result.", "inf"}},
              .infer = check_range,
              .expression = "clamp(image, $min, $max)"});
  plugin.add({.name = "replace_nan",
              .summary = "Replaces each NaN.",
              .parameters = {{"value", VX_PARAMETER_NUMBER, "What takes its place.", "0"}},
              .infer = keep_type,
              .expression = "where(isnan(image), $value, image)"});
}

}  // namespace pointwise
