#pragma once

#include <voxloom/sdk/plugin.hpp>

namespace pointwise {

void add_arithmetic(vx::Plugin& plugin);
void add_logic(vx::Plugin& plugin);
void add_selection(vx::Plugin& plugin);

/// An operation on two images, or on an image and `value`. `code` is in terms of a and b.
template <const char* code>
vx::Operation with_image_or_value(const char* name, const char* summary) {
  return {
      .name = name,
      .summary = summary,
      .help = "Give either a second image or `value`.",
      .inputs = {{"a"}, {.name = "b", .flags = VX_PORT_OPTIONAL}},
      .parameters = {{.name = "value", .help = "Stands for b.", .flags = VX_PARAMETER_OPTIONAL}},
      .expand = [](const vx::Step& step) {
        if (step.has("value") == (step.input_count() == 2)) {
          throw vx::invalid("give either a second input, as in `in: [a, b]`, or `value`", "value");
        }
        return vx::text("[{op: expr, code: '", step.has("value") ? "b = $value; " : "", code,
                        "'}]");
      }};
}

}  // namespace pointwise
