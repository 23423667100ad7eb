/* An operation in C99, with no helper from the SDK. FAULT plants one mistake in the plugin. */
#include <voxloom/abi.h>

#define NONE 0
#define SHORT_STRUCTS 1
#define DECLINES 2
#define NO_BODY 3
#define DUPLICATE 4
#define TOO_NEW 5

static const vx_port image = {sizeof(vx_port), VX_VALUE_IMAGE, "image", NULL, 0};
static const vx_port* const ports[] = {&image, NULL};

/* What lies past `size` would crash a host that looked at it. */
static vx_status never_called(const vx_call* call, const vx_sink* sink) {
  (void)call;
  (void)sink;
  __builtin_trap();
}

static const vx_operation twice = {
    .size = FAULT == SHORT_STRUCTS ? offsetof(vx_operation, expansion) : sizeof(vx_operation),
    .name = FAULT == DUPLICATE ? "gaussian" : "twice",
    .inputs = ports,
    .outputs = ports,
    .expression = FAULT == NO_BODY ? NULL : "2 * image",
    .run = FAULT == SHORT_STRUCTS ? never_called : NULL};
static const vx_operation* const operations[] = {&twice, NULL};

static const vx_plugin plugin = {
    .size = sizeof(vx_plugin), .name = "in_c", .operations = operations};

#if FAULT == TOO_NEW
#define voxloom_plugin_v1 voxloom_plugin_v2
#endif

VX_EXPORT const vx_plugin* voxloom_plugin_v1(const vx_host* host, const vx_sink* sink) {
  (void)host;
  if (FAULT == DECLINES) {
    sink->error(sink->self, "the licence has expired", NULL);
    return NULL;
  }
  return &plugin;
}
