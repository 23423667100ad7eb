#include "execute/tile_loop.hpp"

#include "plan/regions.hpp"
#include "threads/workers.hpp"

namespace voxloom::host {

void for_each_tile(const Stage& stage, const vx_region& volume, const TileWork& work) {
  if (stage.tile_count == 1) {
    work(volume, stage.device->lane());
    return;
  }
  Devices devices = stage.sharers;
  devices.insert(devices.begin(), stage.device);
  for (const DevicePointer& device : devices) {
    device->lane().finish();
    device->trim();
  }
  // Each worker has a first tile of its own, however late its thread starts.
  const int64_t workers = std::min(std::ssize(devices) * stage.lanes, stage.tile_count);
  std::atomic<int64_t> next = workers;
  run_workers(workers, [&](size_t worker) {
    Lane& lane = devices[worker % devices.size()]->lane(1 + worker / devices.size());
    lane.limit_idle_buffers(stage.tile_bytes);
    try {
      // At most two tiles are queued, so that a slow device leaves the others their share.
      Event previous;
      for (auto index = static_cast<int64_t>(worker); index < stage.tile_count; index = next++) {
        work(tile_at(volume, stage.tile, index), lane);
        if (const Event earlier = std::exchange(previous, lane.record())) {
          lane.wait(earlier);
        }
      }
    } catch (...) {
      next = stage.tile_count;
      lane.finish();
      throw;
    }
    lane.finish();
    lane.trim();
  });
}

}  // namespace voxloom::host
