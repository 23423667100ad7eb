/* A reduction: each tile gives a partial state, states merge, and the last one gives the result. */
#include <stdlib.h>

#include <voxloom/abi.h>

#include "count.kernel.h"

static const vx_port image = {.size = sizeof(vx_port), .kind = VX_VALUE_IMAGE, .name = "image"};
static const vx_port result = {.size = sizeof(vx_port), .kind = VX_VALUE_SCALAR, .name = "result"};
static const vx_port* const inputs[] = {&image, NULL};
static const vx_port* const outputs[] = {&result, NULL};

static vx_status infer(const vx_step* step, vx_image_info* const* infos, const vx_sink* sink) {
  (void)step;
  (void)sink;
  infos[0]->type = VX_UINT64;
  return VX_OK;
}

static vx_binding number(const char* name, int64_t value) {
  const vx_binding binding = {
      sizeof(vx_binding), VX_BIND_NUMBER, name, 0, {.type = VX_INT64, .as.i = value}};
  return binding;
}

static vx_status launch_count(const vx_call* call, int64_t count, int64_t threads,
                              uint32_t scratch) {
  const vx_binding values[] = {
      number("count", count),
      number("threads", threads),
      {.size = sizeof(vx_binding), .kind = VX_BIND_INPUT, .name = "source"},
      {.size = sizeof(vx_binding), .kind = VX_BIND_SCRATCH, .name = "counts", .index = scratch}};
  const vx_binding* const bindings[] = {values, values + 1, values + 2, values + 3, NULL};
  const vx_launch launch = {.size = sizeof(vx_launch),
                            .kernel = &count_kernel,
                            .bindings = bindings,
                            .group_size = {128, 1, 1},
                            .groups = {(uint32_t)((threads + 127) / 128), 1, 1}};
  return call->launch(call->self, &launch);
}

static vx_status partial(const vx_call* call, const vx_bytes_sink* state, const vx_sink* sink) {
  const int64_t* extent = call->region.extent;
  const int64_t count = extent[VX_X] * extent[VX_Y] * extent[VX_Z];
  const int64_t threads = (count + 255) / 256;
  const uint64_t bytes = threads * sizeof(uint32_t);
  uint32_t* counts = malloc(bytes);
  if (counts == NULL) {
    sink->error(sink->self, "out of host memory", NULL);
    return VX_ERROR_OUT_OF_MEMORY;
  }
  uint32_t scratch = 0;
  vx_status status = call->allocate(call->self, bytes, &scratch, NULL);
  status = status != VX_OK ? status : launch_count(call, count, threads, scratch);
  status = status != VX_OK ? status : call->download(call->self, scratch, 0, counts, bytes);
  uint64_t total = 0;
  for (int64_t thread = 0; status == VX_OK && thread < threads; ++thread) {
    total += counts[thread];
  }
  free(counts);
  return status != VX_OK ? status : state->append(state->self, &total, sizeof(total));
}

static vx_status merge(const vx_step* step, const vx_bytes* states, uint32_t count,
                       uint32_t complete, const vx_bytes_sink* merged, const vx_sink* sink) {
  uint64_t total = 0;
  (void)step;
  (void)complete;
  (void)sink;
  for (uint32_t index = 0; index < count; ++index) {
    total += *(const uint64_t*)states[index].data;
  }
  return merged->append(merged->self, &total, sizeof(total));
}

static vx_status finish(const vx_call* call, const vx_sink* sink) {
  const vx_scalar total = {.type = VX_UINT64, .as.u = *(const uint64_t*)call->state.data};
  (void)sink;
  return call->set_scalar(call->self, 0, total);
}

static const vx_operation operation = {.size = sizeof(vx_operation),
                                       .flags = VX_OPERATION_NATIVE | VX_OPERATION_KERNELS,
                                       .name = "my_plugin",
                                       .summary = "Counts the positive voxels.",
                                       .inputs = inputs,
                                       .outputs = outputs,
                                       .infer = infer,
                                       .run = finish,
                                       .tiling = VX_TILING_MERGE,
                                       .partial = partial,
                                       .merge = merge};

const vx_plugin* voxloom_plugin_v1(const vx_host* host, const vx_sink* sink) {
  static const vx_operation* const operations[] = {&operation, NULL};
  static const vx_plugin plugin = {
      .size = sizeof(vx_plugin), .name = "my_plugin", .version = "0.1.0", .operations = operations};
  (void)host;
  (void)sink;
  return &plugin;
}
