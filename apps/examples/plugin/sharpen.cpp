// Two operations: one expression, and one that is made of other steps.
#include <voxloom/sdk/plugin.hpp>

VX_PLUGIN("sharpen", "1.0", plugin) {
  plugin.add({.name = "sharpen_edges",
              .summary = "Subtracts a share of each plane's Laplacian.",
              .parameters = {{"amount", VX_PARAMETER_NUMBER, "0 changes nothing.", "0.5"},
                             vx::border_parameter()},
              .expression = "around = image[1,0] + image[-1,0] + image[0,1] + image[0,-1];"
                            "image + $amount * (4 * image - around)"});

  plugin.add({.name = "sharpen_detail",
              .summary = "Doubles what a blur would remove.",
              .parameters = {{"sigma", VX_PARAMETER_LENGTH, "The size of the detail.", "2"}},
              .expansion = "- {id: blurred, op: gaussian, in: image, sigma: $sigma}\n"
                           "- {op: expr, code: 2 * image - blurred}"});
}
