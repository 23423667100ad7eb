// Runs a context's loops on the threading layer that it chose.
#pragma once

#include <functional>
#include <string>

#include <voxloom/abi/threading.h>

#include "threads/fork.hpp"
#include "threads/thread_pool.hpp"

namespace voxloom::host {

inline constexpr const char* builtin_layer = "builtin";

/// Threads that are not the built-in pool's.
struct Layer {
  std::string name;
  /// As vx_threading.run.
  std::function<void(uint32_t workers, vx_share share, void* data)> run;
};

/// Keeps the contract of vx_host.parallel_for on any layer. A forked child has none of the layer's
/// threads, so there it uses a fresh built-in pool.
class Threading {
 public:
  explicit Threading(int thread_count) : thread_count_(thread_count) {}
  Threading(const Threading&) = delete;
  Threading& operator=(const Threading&) = delete;

  /// Replaces the built-in pool. It must come before the first loop.
  void use(const Layer& layer);

  [[nodiscard]] int thread_count() const { return thread_count_; }
  std::string layer_name();
  void parallel_for(int64_t count, vx_task task, void* data);

 private:
  int thread_count_;
  /// Empty for the built-in pool.
  PerProcess<Layer> layer_;
  PerProcess<ThreadPool> pool_;
};

}  // namespace voxloom::host
