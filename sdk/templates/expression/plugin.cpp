// An operation that is one expression runs on every backend, fuses and tiles.
#include <voxloom/sdk/plugin.hpp>

VX_PLUGIN("my_plugin", "0.1.0", plugin) {
  plugin.add({.name = "my_plugin",
              .summary = "Compresses bright values: gain * log(1 + |image|).",
              .inputs = {{"image"}},
              .parameters = {{.name = "gain",
                              .kind = VX_PARAMETER_NUMBER,
                              .help = "Multiplies the result.",
                              .default_value = "10",
                              .minimum = 0}},
              .expression = "$gain * log(1 + abs(image))"});
}
