// Loads each plugin alone, then the harmless ones together, and then starts each backend alone.
#include "env/sections.hpp"

namespace cli {
namespace {

namespace fs = std::filesystem;
using voxloom::Context;

/// Ours, with the Debian packages that building each takes.
constexpr std::array<std::pair<const char*, const char*>, 4> usual_backends = {
    {{"cpu", "libhwy-dev"},
     {"opencl", "opencl-headers"},
     {"vulkan", "libvulkan-dev and glslang-dev"},
     {"cuda", "a C++ compiler alone"}}};

/// In the order of the search.
Paths plugin_files(const Paths& search_path, Words& problems) {
  Paths files;
  std::set<fs::path> seen;
  for (const fs::path& place : search_path) {
    std::error_code error;
    std::set<fs::path> found;
    if (fs::is_regular_file(place, error)) {
      found = {place};
    } else {
      for (fs::directory_iterator entry(place, error), end; !error && entry != end;
           entry.increment(error)) {
        if (entry->path().extension() == ".so") {
          found.insert(entry->path());
        }
      }
    }
    if (error) {
      problems.push_back(
          fmt::format("cannot search {} for plugins: {}", place.string(), error.message()));
    }
    std::ranges::copy_if(found, std::back_inserter(files), [&](const fs::path& file) {
      return seen.insert(fs::weakly_canonical(file, error)).second;
    });
  }
  return files;
}

Json describe_plugins(voxloom::Options options) {
  Words warnings;
  options.log = [&](voxloom::LogLevel level, const std::string& message) {
    // The list has the plugins that were skipped whole.
    if (level == voxloom::LogLevel::warning && !message.starts_with("skipped the plugin")) {
      warnings.push_back(message);
    }
  };
  Json plugins = Json::array();
  for (const voxloom::PluginInfo& plugin : Context(options).plugins()) {
    plugins.push_back({{"name", plugin.name},
                       {"version", plugin.version},
                       {"file", plugin.file.string()},
                       {"backends", plugin.backends},
                       {"rejection", plugin.rejection}});
  }
  return {{"plugins", plugins}, {"warnings", warnings}, {"libraries", loaded_libraries()}};
}

class Surveyor {
 public:
  explicit Surveyor(const CommandLine& line) : timeout_(line.timeout) {
    found_.options = line.options;
    found_.options.plugin_paths.clear();
    found_.options.only_plugin_paths = true;
    found_.options.log = [](voxloom::LogLevel, const std::string&) {};
  }

  Survey survey(const Paths& search_path) {
    for (const fs::path& file : plugin_files(search_path, found_.problems)) {
      try_plugin(file);
    }
    list_plugins();
    for (const auto& [name, needs] : usual_backends) {
      if (!offered_.contains(name)) {
        found_.absent_backends[name] = fmt::format(
            "its plugin is missing or was rejected; install Voxloom again, built with {}", needs);
      }
    }
    std::ranges::stable_partition(found_.devices.get_ref<Json::array_t&>(),
                                  [](const Json& device) { return device.at("id") == "cpu"; });
    try_threading();
    return std::move(found_);
  }

 private:
  [[nodiscard]] voxloom::Options options_with(Paths plugins) const {
    voxloom::Options options = found_.options;
    options.plugin_paths = std::move(plugins);
    options.threading = "builtin";
    return options;
  }

  void reject(const std::string& file, const std::string& reason) {
    found_.rejected.push_back({{"file", file}, {"reason", reason}});
  }

  void try_plugin(const fs::path& file) {
    const Answer answer = ask_child(timeout_, [&](const Announce&) {
      return describe_plugins(options_with({file})).at("plugins");
    });
    if (!answer.failure.empty()) {
      reject(file, answer.failure);
    } else if (answer.value.empty()) {
      reject(file, "it is no file");
    } else {
      found_.options.plugin_paths.push_back(file);
    }
  }

  void list_plugins() {
    const Answer answer = ask_child(timeout_, [&](const Announce&) {
      return describe_plugins(options_with(found_.options.plugin_paths));
    });
    if (!answer.failure.empty()) {
      found_.problems.push_back("loading all plugins together fails: " + answer.failure);
      return;
    }
    found_.libraries.merge(answer.value.at("libraries").get<std::set<std::string>>());
    std::ranges::copy(answer.value.at("warnings"), std::back_inserter(found_.problems));
    for (const Json& plugin : answer.value.at("plugins")) {
      if (!plugin.value("rejection", "").empty()) {
        reject(plugin.at("file"), plugin.at("rejection"));
        continue;
      }
      found_.loaded.push_back({{"name", plugin.at("name")},
                               {"version", plugin.at("version")},
                               {"file", plugin.at("file")}});
      if (!plugin.at("backends").empty()) {
        try_backends(plugin.value("file", ""), plugin.at("backends"));
      }
    }
  }

  static Json describe_devices(const Context& context) {
    Json answer = {{"devices", Json::array()}, {"absent", context.absent_backends()}};
    for (const voxloom::Device& device : context.devices()) {
      answer["devices"].push_back({{"id", device.id()},
                                   {"type", device.is_gpu() ? "gpu" : "cpu"},
                                   {"memory", device.memory()},
                                   {"name", device.name()},
                                   {"driver", device.driver()}});
      for (const auto& property :
           device.id() == "cpu" ? device.properties() : std::vector<voxloom::Device::Property>()) {
        if (property.name == "vector instructions") {
          answer["vector_target"] = property.value;
        }
      }
    }
    answer["libraries"] = loaded_libraries();
    return answer;
  }

  void try_backends(const fs::path& file, const Words& names) {
    offered_.insert(names.begin(), names.end());
    const Answer answer = ask_child(
        timeout_, [&](const Announce&) { return describe_devices(Context(options_with({file}))); });
    if (!answer.failure.empty()) {
      for (const std::string& name : names) {
        found_.broken_backends.push_back(name);
        found_.absent_backends[name] = fmt::format(
            "when its driver starts, {}; update or remove that driver, or select another device",
            answer.failure);
      }
      return;
    }
    std::ranges::copy(answer.value.at("devices"), std::back_inserter(found_.devices));
    found_.absent_backends.update(answer.value.at("absent"));
    found_.vector_target = answer.value.value("vector_target", found_.vector_target);
    found_.libraries.merge(answer.value.at("libraries").get<std::set<std::string>>());
  }

  void try_threading() {
    const Answer answer = ask_child(timeout_, [&](const Announce&) -> Json {
      const auto [layer, threads, available] = Context(found_.options).threading();
      return {{"layer", layer}, {"threads", threads}, {"available", available}};
    });
    found_.threading = answer.value;
    if (!answer.failure.empty()) {
      found_.problems.push_back("nothing can run with these settings: " + answer.failure);
    }
  }

  double timeout_;
  Survey found_;
  std::set<std::string> offered_;
};

}  // namespace

Survey survey(const CommandLine& line, const Paths& plugin_path) {
  return Surveyor(line).survey(plugin_path);
}

}  // namespace cli
