// These give masks. Any input that is not zero counts as set.
#include "pointwise.hpp"

namespace pointwise {
namespace {

vx::Operation of_two_masks(const char* name, const char* summary, const char* code) {
  return {.name = name, .summary = summary, .inputs = {{"a"}, {"b"}}, .expression = code};
}

void check_bounds(const vx::Step& step, vx::Outputs) {
  if (!(step.number("lower") <= step.number("upper"))) {
    throw vx::invalid("`lower` must not be above `upper`", "lower");
  }
}

}  // namespace

void add_logic(vx::Plugin& plugin) {
  plugin.add(
      {.name = "threshold",
       .summary = "The mask of lower <= v <= upper.",
       .parameters = {{"lower", VX_PARAMETER_NUMBER, "The least value that is set.", "-inf"},
                      {"upper", VX_PARAMETER_NUMBER, "The greatest value that is set.", "inf"}},
       .infer = check_bounds,
       .expression = "$lower <= image <= $upper"});
  plugin.add({.name = "not", .summary = "The mask of zeros.", .expression = "not image"});
  plugin.add(of_two_masks("and", "Set where both masks are.", "a and b"));
  plugin.add(of_two_masks("or", "Set where either mask is.", "a or b"));
  plugin.add(of_two_masks("xor", "Set where just one mask is.", "(a != 0) != (b != 0)"));
}

}  // namespace pointwise
