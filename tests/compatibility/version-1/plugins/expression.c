/* An operation that is one expression runs on every backend, fuses and tiles. */
#include <voxloom/abi.h>

static const vx_port image = {.size = sizeof(vx_port), .kind = VX_VALUE_IMAGE, .name = "image"};
static const vx_port result = {.size = sizeof(vx_port), .kind = VX_VALUE_IMAGE, .name = "result"};
static const vx_port* const inputs[] = {&image, NULL};
static const vx_port* const outputs[] = {&result, NULL};

static const vx_parameter gain = {.size = sizeof(vx_parameter),
                                  .kind = VX_PARAMETER_NUMBER,
                                  .name = "gain",
                                  .help = "Multiplies the result.",
                                  .default_value = "10"};
static const vx_parameter* const parameters[] = {&gain, NULL};

static const vx_operation operation = {
    .size = sizeof(vx_operation),
    .name = "my_plugin",
    .summary = "Compresses bright values: gain * log(1 + |image|).",
    .inputs = inputs,
    .outputs = outputs,
    .parameters = parameters,
    .expression = "$gain * log(1 + abs(image))"};

const vx_plugin* voxloom_plugin_v1(const vx_host* host, const vx_sink* sink) {
  static const vx_operation* const operations[] = {&operation, NULL};
  static const vx_plugin plugin = {
      .size = sizeof(vx_plugin), .name = "my_plugin", .version = "0.1.0", .operations = operations};
  (void)host;
  (void)sink;
  return &plugin;
}
