// These give float32, or float64 when an input is float64 or an integer of 32 or 64 bits.
#include "pointwise.hpp"

namespace pointwise {
namespace {

constexpr char sum[] = "a + b";
constexpr char difference[] = "a - b";
constexpr char product[] = "a * b";
constexpr char quotient[] = "a / b";
constexpr char power[] = "a ** b";

}  // namespace

void add_arithmetic(vx::Plugin& plugin) {
  plugin.add(with_image_or_value<sum>("add", "a + b."));
  plugin.add(with_image_or_value<difference>("subtract", "a - b."));
  plugin.add(with_image_or_value<product>("multiply", "a times b."));
  plugin.add(with_image_or_value<quotient>("divide", "a divided by b."));
  plugin.add(with_image_or_value<power>("power", "a to the power of b."));
  plugin.add({.name = "abs", .summary = "The absolute value.", .expression = "abs(image)"});
  plugin.add({.name = "sqrt", .summary = "The square root.", .expression = "sqrt(image)"});
  plugin.add({.name = "exp", .summary = "The exponential.", .expression = "exp(image)"});
  plugin.add({.name = "log", .summary = "The natural logarithm.", .expression = "log(image)"});
  plugin.add({.name = "round", .summary = "Rounds half to even.", .expression = "round(image)"});
}

}  // namespace pointwise
