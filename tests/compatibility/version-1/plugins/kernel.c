/* An operation with a kernel, which is written once for every GPU backend and the CPU. */
#include <voxloom/abi.h>

#include "slope.kernel.h"

static const vx_port image = {.size = sizeof(vx_port), .kind = VX_VALUE_IMAGE, .name = "image"};
static const vx_port result = {.size = sizeof(vx_port), .kind = VX_VALUE_IMAGE, .name = "result"};
static const vx_port* const inputs[] = {&image, NULL};
static const vx_port* const outputs[] = {&result, NULL};

static vx_status infer(const vx_step* step, vx_image_info* const* infos, const vx_sink* sink) {
  (void)step;
  (void)sink;
  infos[0]->type = VX_FLOAT32;
  return VX_OK;
}

/* What a tile reads. The host clips it to the image. */
static vx_status input_region(const vx_step* step, uint32_t input, vx_region* region,
                              uint32_t* periodic, const vx_sink* sink) {
  (void)step;
  (void)input;
  (void)sink;
  *periodic = 0;
  region->start[VX_X] -= 1;
  region->extent[VX_X] += 2;
  return VX_OK;
}

static vx_binding number(const char* name, int64_t value) {
  const vx_binding binding = {
      sizeof(vx_binding), VX_BIND_NUMBER, name, 0, {.type = VX_INT64, .as.i = value}};
  return binding;
}

static vx_status run(const vx_call* call, const vx_sink* sink) {
  const vx_region* tile = &call->region;
  const int64_t rows = tile->extent[VX_Y] * tile->extent[VX_Z];
  const vx_binding values[] = {
      number("width", tile->extent[VX_X]),
      number("rows", rows),
      number("source_width", call->input_regions[0].extent[VX_X]),
      number("margin", tile->start[VX_X] - call->input_regions[0].start[VX_X]),
      {.size = sizeof(vx_binding), .kind = VX_BIND_INPUT, .name = "source"},
      {.size = sizeof(vx_binding), .kind = VX_BIND_OUTPUT, .name = "target"}};
  const vx_binding* const bindings[] = {values,     values + 1, values + 2, values + 3,
                                        values + 4, values + 5, NULL};
  const vx_launch launch = {
      .size = sizeof(vx_launch),
      .kernel = &slope_kernel,
      .bindings = bindings,
      .group_size = {32, 4, 1},
      .groups = {(uint32_t)((tile->extent[VX_X] + 31) / 32), (uint32_t)((rows + 3) / 4), 1}};
  (void)sink;
  return call->launch(call->self, &launch);
}

static const vx_operation operation = {.size = sizeof(vx_operation),
                                       .flags = VX_OPERATION_NATIVE | VX_OPERATION_KERNELS,
                                       .name = "my_plugin",
                                       .summary = "The slope along x, by central differences.",
                                       .inputs = inputs,
                                       .outputs = outputs,
                                       .infer = infer,
                                       .run = run,
                                       .tiling = VX_TILING_LOCAL,
                                       .input_region = input_region};

const vx_plugin* voxloom_plugin_v1(const vx_host* host, const vx_sink* sink) {
  static const vx_operation* const operations[] = {&operation, NULL};
  static const vx_plugin plugin = {
      .size = sizeof(vx_plugin), .name = "my_plugin", .version = "0.1.0", .operations = operations};
  (void)host;
  (void)sink;
  return &plugin;
}
