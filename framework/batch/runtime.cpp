#include "batch/runtime.hpp"

#include "plan/saving.hpp"
#include "plugin/layers.hpp"

namespace voxloom::host {

Runtime::Runtime(const Options& options, uint32_t masked_features)
    : options_(options),
      services_(std::make_shared<Services>(
          options.threads, options.scratch_folder,
          [log = options.log](uint32_t level, const std::string& message) {
            log(static_cast<LogLevel>(std::min<uint32_t>(level, VX_LOG_WARNING)), message);
          })),
      registry_(options.plugin_paths, services_),
      devices_(registry_, services_, {options.cache_folder, options.memory, masked_features}),
      selector_(options.device) {
  choose_layer(options, registry_, *services_);
  // Only the layer keeps the executor, so that a forked child never destroys what it owns.
  options_.executor = {};
}

void Runtime::set_selector(const std::string& selector) {
  select_devices(devices_, selector, 0);
  const std::lock_guard lock(mutex_);
  selector_ = selector;
}

double Runtime::saving_of(const Graph& graph) const {
  return host::saving_of(graph, static_cast<int>(services_->thread_count()));
}

Devices Runtime::devices_for(double saving) {
  std::unique_lock lock(mutex_);
  const std::string selector = selector_;
  lock.unlock();
  return select_devices(devices_, selector, saving);
}

}  // namespace voxloom::host
