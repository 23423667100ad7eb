// Runs loops on OpenMP's threads, which the embedding program may share.
#include <string_view>

#include <voxloom/abi/plugin.h>
#include <voxloom/abi/threading.h>

namespace {

/// OpenMP keeps a team for each calling thread, so there is nothing to hold here.
vx_status start(uint32_t, vx_team** team, const vx_sink*) {
  *team = nullptr;
  return VX_OK;
}

void stop(vx_team*) {}

void run(vx_team*, uint32_t workers, vx_share share, void* data) {
#pragma omp parallel for num_threads(workers) schedule(static, 1)
  for (uint32_t worker = 0; worker < workers; ++worker) {
    share(data, worker);
  }
}

constexpr vx_threading layer = {sizeof(vx_threading), "openmp", start, stop, run};

const void* extension(const char* name) {
  return std::string_view(name) == VX_EXTENSION_THREADING ? &layer : nullptr;
}

constexpr vx_plugin plugin = {.size = sizeof(vx_plugin),
                              .name = "openmp",
                              .version = VOXLOOM_VERSION,
                              .extension = extension};

}  // namespace

const vx_plugin* voxloom_plugin_v1(const vx_host*, const vx_sink*) { return &plugin; }
