#include "plugin/layers.hpp"

#include "plugin/sink.hpp"
#include "threads/exit_guard.hpp"

namespace voxloom::host {
namespace {

/// Nested loops stay on their thread, because a plain pool deadlocks when its tasks wait for it.
Layer executor_layer(const Executor& executor) {
  static thread_local bool in_share = false;
  return {"custom", [executor](uint32_t workers, vx_share share, void* data) {
            if (in_share) {
              return;
            }
            try {
              executor.parallel_for(static_cast<int>(workers), [&](int worker) {
                const bool outer = std::exchange(in_share, true);
                share(data, static_cast<uint32_t>(worker));
                in_share = outer;
              });
            } catch (...) {  // NOLINT(bugprone-empty-catch): the caller does the work that is left.
            }
          }};
}

Layer plugin_layer(const vx_threading& abi, Services& services) {
  const ExitGuard exit_guard;
  vx_team* started = nullptr;
  Sink sink(services, fmt::format("the threading layer '{}' did not start", abi.name));
  sink.check(abi.start(services.thread_count(), &started, sink.abi()));
  const std::shared_ptr<vx_team> team(started, abi.stop);
  return {abi.name, [team, run = abi.run](uint32_t workers, vx_share share, void* data) {
            run(team.get(), workers, share, data);
          }};
}

const vx_threading& find_layer(const std::string& name, Registry& registry) {
  std::string cause = fmt::format("there is no threading layer '{}'", name);
  try {
    if (const vx_threading* layer = registry.threading(name)) {
      return *layer;
    }
  } catch (const Error& error) {
    cause = fmt::format("the threading layer {}", error.what());
  }
  fail(Kind::usage, "{}; the choices are {}", cause, joined(available_layers(registry)));
}

}  // namespace

void choose_layer(const Options& options, Registry& registry, Services& services) {
  if (options.executor.parallel_for) {
    services.threading().use(executor_layer(options.executor));
  } else if (options.threading != builtin_layer) {
    const vx_threading& layer = find_layer(options.threading, registry);
    // Any part of the parent may have used the layer's library, which a fork then leaves broken.
    if (fork_generation() == 0) {
      services.threading().use(plugin_layer(layer, services));
    }
  }
}

Names available_layers(Registry& registry) {
  Names names = {builtin_layer};
  for (const Offer& offer : registry.offers(Offer::Kind::threading)) {
    try {
      names.emplace_back(registry.threading(offer.name)->name);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the registry keeps the reason.
    }
  }
  return names;
}

}  // namespace voxloom::host
