#include "threads/threading.hpp"

#include <algorithm>

namespace voxloom::host {
namespace {

/// A layer runs one share for each worker, and the shares divide the tasks among themselves. So a
/// worker's number owes nothing to how the layer counts its threads.
struct Loop {
  int64_t count;
  vx_task task;
  void* data;
  std::atomic<int64_t> next = 0;

  static void share(void* self, uint32_t worker) {
    auto& loop = *static_cast<Loop*>(self);
    for (int64_t index = loop.next++; index < loop.count; index = loop.next++) {
      loop.task(loop.data, index, worker);
    }
  }
};

}  // namespace

void Threading::use(const Layer& layer) { layer_.get() = layer; }

std::string Threading::layer_name() {
  const Layer& layer = layer_.get();
  return layer.run ? layer.name : builtin_layer;
}

void Threading::parallel_for(int64_t count, vx_task task, void* data) {
  const Layer& layer = layer_.get();
  if (!layer.run) {
    pool_.get(thread_count_).parallel_for(count, task, data);
    return;
  }
  Loop loop{count, task, data};
  if (const int64_t workers = std::min<int64_t>(count, thread_count_); workers > 1) {
    layer.run(static_cast<uint32_t>(workers), Loop::share, &loop);
  }
  Loop::share(&loop, 0);
}

}  // namespace voxloom::host
