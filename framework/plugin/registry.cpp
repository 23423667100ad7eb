#include "plugin/registry.hpp"

#include <algorithm>
#include <set>

#include "diagnostics/errors.hpp"
#include "plugin/library.hpp"

namespace voxloom::host {

namespace fs = std::filesystem;

namespace {

/// Delivers what was logged under the lock once it is free.
class LoggingLock {
 public:
  LoggingLock(ForkSafeMutex& mutex, Services& services) : lock_(mutex), services_(services) {}
  LoggingLock(const LoggingLock&) = delete;
  LoggingLock& operator=(const LoggingLock&) = delete;
  ~LoggingLock() {
    lock_.unlock();
    services_.flush_log();
  }

 private:
  std::unique_lock<ForkSafeMutex> lock_;
  Services& services_;
};

}  // namespace

Registry::Registry(std::vector<fs::path> folders, std::shared_ptr<Services> services)
    : folders_(std::move(folders)), services_(std::move(services)) {}

void Registry::discover() {
  std::set<fs::path> seen;
  for (const fs::path& folder : std::exchange(folders_, {})) {
    std::error_code error;
    std::set<fs::path> files;
    if (fs::is_regular_file(folder, error)) {
      if (seen.insert(fs::weakly_canonical(folder, error)).second) {
        add(folder);
      }
      continue;
    }
    for (const auto& entry : fs::directory_iterator(folder, error)) {
      files.insert(entry.path());
    }
    if (error) {
      services_->warn(
          fmt::format("cannot search {} for plugins: {}", folder.string(), error.message()));
    }
    for (const fs::path& file : files) {
      if (is_library(file) && seen.insert(fs::weakly_canonical(file, error)).second) {
        add(file);
      }
    }
  }
}

void Registry::add(const fs::path& file) {
  Plugin& plugin = plugins_.emplace_back(Plugin{file});
  if (auto manifest = read_manifest(file)) {
    plugin.manifest = std::move(*manifest);
  } else {
    load(plugin);
  }
  if (plugin.rejection.empty()) {
    reject_duplicate(plugin);
  }
  plugin.listed = plugin.rejection.empty();
  if (!plugin.listed) {
    services_->warn(fmt::format("skipped the plugin {}: {}", file.string(), plugin.rejection));
  }
}

void Registry::reject_duplicate(Plugin& plugin) {
  std::vector<Offer>& offers = plugin.manifest.offers;
  std::string reason;
  std::erase_if(offers, [&](const Offer& offer) {
    const Plugin* earlier = provider(offer.kind, offer.name);
    if (earlier != nullptr) {
      reason += fmt::format("{}'{}' already comes from {}", reason.empty() ? "" : "; ", offer.name,
                            earlier->file.string());
    }
    return earlier != nullptr;
  });
  if (offers.empty()) {
    plugin.rejection = reason.substr(0, reason.find("; '"));
  } else if (!reason.empty()) {
    services_->warn(
        fmt::format("skipped a part of the plugin {}: {}", plugin.file.string(), reason));
  }
}

void Registry::load(Plugin& plugin) {
  if (plugin.descriptors || !plugin.rejection.empty()) {
    return;
  }
  try {
    plugin.descriptors = load_plugin(plugin.file, *services_);
    services_->log(VX_LOG_DEBUG, fmt::format("loaded {}", plugin.file.string()));
    if (!plugin.listed) {
      plugin.manifest = manifest_of(*plugin.descriptors);
    }
  } catch (...) {
    plugin.rejection = current_error().what();
  }
}

Registry::Plugin* Registry::provider(Offer::Kind kind, std::string_view name) {
  for (Plugin& plugin : plugins_) {
    for (const Offer& offer : plugin.manifest.offers) {
      if (plugin.listed && offer.kind == kind && offer.name == name) {
        return &plugin;
      }
    }
  }
  return nullptr;
}

template <class Item>
const Item* Registry::find(Offer::Kind kind, std::string_view name,
                           std::vector<Item> Descriptors::* list) {
  const LoggingLock lock(mutex_, *services_);
  discover();
  Plugin* plugin = provider(kind, name);
  if (plugin == nullptr) {
    return nullptr;
  }
  load(*plugin);
  if (!plugin->descriptors) {
    fail(Kind::plugin, "'{}' comes from the plugin {}, but {}", name, plugin->file.string(),
         plugin->rejection);
  }
  for (const Item& item : *plugin->descriptors.*list) {
    if (name == item.name) {
      return &item;
    }
  }
  fail(Kind::plugin, "the plugin {} lacks '{}', which its manifest lists; delete the manifest",
       plugin->file.string(), name);
}

const Operation* Registry::operation(std::string_view name) {
  return find(Offer::Kind::operation, name, &Descriptors::operations);
}

const vx_backend* Registry::backend(std::string_view name) {
  return find(Offer::Kind::backend, name, &Descriptors::backends);
}

const vx_format* Registry::format(std::string_view name) {
  return find(Offer::Kind::format, name, &Descriptors::formats);
}

const vx_threading* Registry::threading(std::string_view name) {
  return find(Offer::Kind::threading, name, &Descriptors::layers);
}

const vx_shared_format* Registry::sharing(const vx_format& format) {
  const LoggingLock lock(mutex_, *services_);
  const auto& sharing = provider(Offer::Kind::format, format.name)->descriptors->sharing;
  return sharing && std::string_view(sharing->name) == format.name ? &*sharing : nullptr;
}

std::vector<Offer> Registry::offers(Offer::Kind kind) {
  const LoggingLock lock(mutex_, *services_);
  discover();
  std::vector<Offer> result;
  for (const Plugin& plugin : plugins_) {
    for (const Offer& offer : plugin.manifest.offers) {
      if (plugin.listed && offer.kind == kind) {
        result.push_back(offer);
      }
    }
  }
  return result;
}

void Registry::add_operation(const std::shared_ptr<const vx_operation>& operation) {
  const std::array<const vx_operation*, 2> list = {operation.get()};
  const vx_plugin abi = {.size = sizeof(vx_plugin), .name = "program", .operations = list.data()};
  const Descriptors descriptors = read_descriptors(&abi);
  const LoggingLock lock(mutex_, *services_);
  discover();
  if (Plugin* earlier = provider(Offer::Kind::operation, operation->name)) {
    if (!earlier->owner) {
      fail(Kind::usage, "there is already an operation '{}'", operation->name);
    }
    earlier->listed = false;  // It stays, since a run may be using it.
  }
  plugins_.push_back({{}, manifest_of(descriptors), descriptors, "", true, operation});
}

Names Registry::operation_names() {
  Names names;
  for (const Offer& offer : offers(Offer::Kind::operation)) {
    if (!offer.has("internal")) {
      names.push_back(offer.name);
    }
  }
  std::ranges::sort(names);
  return names;
}

std::vector<PluginInfo> Registry::plugins() {
  const LoggingLock lock(mutex_, *services_);
  discover();
  std::vector<PluginInfo> result;
  for (Plugin& plugin : plugins_) {
    if (plugin.owner) {
      continue;
    }
    load(plugin);
    PluginInfo& info = result.emplace_back();
    info.file = plugin.file;
    info.name = plugin.manifest.plugin;
    info.version = plugin.descriptors ? plugin.descriptors->version : "";
    info.rejection = plugin.rejection;
    for (const Offer& offer : plugin.manifest.offers) {
      if (offer.kind == Offer::Kind::backend) {
        info.backends.push_back(offer.name);
      } else if (offer.kind == Offer::Kind::format) {
        info.formats.push_back(offer.name);
      } else if (offer.kind == Offer::Kind::operation && !offer.has("internal")) {
        info.operations.push_back(offer.name);
      }
    }
  }
  return result;
}

}  // namespace voxloom::host
