// Finds plugins, and loads each when it is first needed.
#pragma once

#include <list>
#include <memory>

#include <voxloom/catalogue.hpp>

#include "plugin/manifest.hpp"
#include "plugin/services.hpp"

namespace voxloom::host {

/// Any thread may use it. What it returns lives as long as it does.
class Registry {
 public:
  /// Each path is a folder or one plugin. Earlier ones win.
  Registry(std::vector<std::filesystem::path> folders, std::shared_ptr<Services> services);

  /// In search order, also those of plugins that have since failed to load.
  std::vector<Offer> offers(Offer::Kind kind);

  /// These give null for an unknown name, and throw if the plugin that offers it is broken.
  const Operation* operation(std::string_view name);
  const vx_backend* backend(std::string_view name);
  const vx_format* format(std::string_view name);
  const vx_threading* threading(std::string_view name);
  /// Null unless many processes can write one image of the format.
  const vx_shared_format* sharing(const vx_format& format);

  /// Adds one of the program's own. It replaces an earlier one, but not a plugin's, which throws.
  void add_operation(const std::shared_ptr<const vx_operation>& operation);

  /// The operations that a pipeline may name, sorted.
  Names operation_names();
  /// Loads every plugin.
  std::vector<PluginInfo> plugins();

 private:
  struct Plugin {
    std::filesystem::path file;
    Manifest manifest{};
    std::optional<Descriptors> descriptors{};
    std::string rejection{};
    bool listed = false;
    /// Of a descriptor that lies in no library.
    std::shared_ptr<const void> owner{};
  };

  void discover();
  void add(const std::filesystem::path& file);
  void reject_duplicate(Plugin& plugin);
  void load(Plugin& plugin);
  Plugin* provider(Offer::Kind kind, std::string_view name);
  template <class Item>
  const Item* find(Offer::Kind kind, std::string_view name, std::vector<Item> Descriptors::* list);

  std::vector<std::filesystem::path> folders_;
  std::shared_ptr<Services> services_;
  ForkSafeMutex mutex_;
  std::list<Plugin> plugins_;
};

}  // namespace voxloom::host
