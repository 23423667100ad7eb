/* An operation in plain host code. In a GPU pipeline, its step moves to the CPU and back. */
#include <voxloom/abi.h>

static const vx_port image = {.size = sizeof(vx_port), .kind = VX_VALUE_IMAGE, .name = "image"};
static const vx_port result = {.size = sizeof(vx_port), .kind = VX_VALUE_IMAGE, .name = "result"};
static const vx_port* const inputs[] = {&image, NULL};
static const vx_port* const outputs[] = {&result, NULL};

static vx_status infer(const vx_step* step, vx_image_info* const* infos, const vx_sink* sink) {
  (void)step;
  (void)sink;
  infos[0]->type = VX_FLOAT64;
  return VX_OK;
}

/* Tiles are whole along these axes. */
static uint32_t line_axes(const vx_step* step) {
  (void)step;
  return 1U << VX_X;
}

static vx_status run(const vx_call* call, const vx_sink* sink) {
  const int64_t width = call->region.extent[VX_X];
  const int64_t rows = call->region.extent[VX_Y] * call->region.extent[VX_Z];
  const vx_rows* source = NULL;
  const vx_rows* target = NULL;
  uint32_t scratch = 0;
  void* memory = NULL;
  (void)sink;
  /* These convert from and to whatever types the images have. */
  vx_status status = call->open_input(call->self, 0, VX_FLOAT64, &source);
  status = status != VX_OK ? status : call->open_output(call->self, 0, VX_FLOAT64, &target);
  status = status != VX_OK ? status
                           : call->allocate(call->self, width * sizeof(double), &scratch, &memory);
  for (int64_t row = 0; status == VX_OK && row < rows; ++row) {
    double* values = memory;
    status = source->read(source->self, row * width, width, values);
    for (int64_t x = 1; x < width; ++x) {
      values[x] += values[x - 1];
    }
    status = status != VX_OK ? status : target->write(target->self, row * width, width, values);
    status = status != VX_OK ? status : call->progress(call->self, (double)row / (double)rows);
  }
  return status;
}

static const vx_operation operation = {.size = sizeof(vx_operation),
                                       .flags = VX_OPERATION_NATIVE | VX_OPERATION_READS_ROWS,
                                       .name = "my_plugin",
                                       .summary = "The running sum along x.",
                                       .inputs = inputs,
                                       .outputs = outputs,
                                       .infer = infer,
                                       .run = run,
                                       .tiling = VX_TILING_LINES,
                                       .line_axes = line_axes};

const vx_plugin* voxloom_plugin_v1(const vx_host* host, const vx_sink* sink) {
  static const vx_operation* const operations[] = {&operation, NULL};
  static const vx_plugin plugin = {
      .size = sizeof(vx_plugin), .name = "my_plugin", .version = "0.1.0", .operations = operations};
  (void)host;
  (void)sink;
  return &plugin;
}
