// Runs loops on oneTBB's threads, which the embedding program may share.
#include <string_view>

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <voxloom/abi/plugin.h>
#include <voxloom/abi/threading.h>
#include <voxloom/sdk/error.hpp>

struct vx_team {
  tbb::task_arena arena;
};

namespace {

vx_status start(uint32_t threads, vx_team** team, const vx_sink* sink) {
  return vx::guard(sink, [&] {
    // The limit for the whole process is the embedding program's to set.
    const size_t limit =
        tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
    *team = new vx_team{tbb::task_arena(static_cast<int>(std::min<size_t>(threads, limit)))};
  });
}

void stop(vx_team* team) { delete team; }

void run(vx_team* team, uint32_t workers, vx_share share, void* data) {
  const auto loop = [&] {
    tbb::parallel_for(
        0U, workers, [&](uint32_t worker) { share(data, worker); }, tbb::simple_partitioner());
  };
  try {
    team->arena.execute([&] { tbb::this_task_arena::isolate(loop); });
  } catch (...) {  // NOLINT(bugprone-empty-catch): the host does the work that is left.
  }
}

constexpr vx_threading layer = {sizeof(vx_threading), "tbb", start, stop, run};

const void* extension(const char* name) {
  return std::string_view(name) == VX_EXTENSION_THREADING ? &layer : nullptr;
}

constexpr vx_plugin plugin = {
    .size = sizeof(vx_plugin), .name = "tbb", .version = VOXLOOM_VERSION, .extension = extension};

}  // namespace

const vx_plugin* voxloom_plugin_v1(const vx_host*, const vx_sink*) { return &plugin; }
