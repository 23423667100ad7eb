#include "api/settings.hpp"

#include <cstdio>
#include <cstdlib>
#include <sstream>

#include <voxloom/sdk/types.hpp>

#include "api/settings_files.hpp"
#include "plugin/library.hpp"

namespace voxloom {
namespace {

using namespace host;

constexpr int most_threads = 4096;

std::string variable(const char* name) { return text_or_empty(std::getenv(name)); }

Names parts_of(const std::string& text, char separator) {
  Names parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) {
    if (!part.empty()) {
      parts.push_back(part);
    }
  }
  return parts;
}

template <class Setting>
void fall_back(Setting& setting, const Setting& next) {
  setting = setting == Setting{} ? next : setting;
}

int threads_in(const Node& setting) {
  const auto number = parse_number(setting.text);
  if (!setting.text.empty() && (!number || vx::is_float(number->type))) {
    fail_at(setting.position, "the number of threads is a whole number, not {}",
            setting.description());
  }
  if (number && (vx::value_of<int>(*number) < 0 || vx::value_of<int>(*number) > most_threads)) {
    fail_at(setting.position, "the number of threads must be 1 to {}, not {}", most_threads,
            setting.text);
  }
  return number ? vx::value_of<int>(*number) : 0;
}

int64_t checked_memory(int64_t bytes) {
  if (bytes < 65536) {
    fail(Kind::usage,
         "the working memory must be at least 64K, not {} bytes; sizes are written like 64M or 2G",
         bytes);
  }
  return bytes;
}

int64_t memory_in(const Node& setting) {
  try {
    return setting.text.empty() ? 0 : checked_memory(parse_size(setting.text));
  } catch (const Error& error) {
    fail_at(setting.position, "{}", error.what());
  }
}

int thread_count(const Options& options, const SettingSources& settings) {
  const Executor& executor = options.executor;
  if (executor.parallel_for ? executor.workers < 1 : executor.workers != 0) {
    fail(Kind::usage, "an executor needs both a parallel_for and at least 1 worker");
  }
  int threads = options.threads == 0 ? threads_in(settings.find("threads")) : options.threads;
  fall_back(threads, std::min(executor.workers, most_threads));
  fall_back(threads, available_processors());
  if (threads < 1 || threads > most_threads) {
    fail(Kind::usage, "the number of threads must be 1 to {}, not {}", most_threads, threads);
  }
  return executor.parallel_for ? std::min(threads, executor.workers) : threads;
}

void log_to_stderr(LogLevel level, const std::string& message) {
  if (level == LogLevel::warning || variable("VOXLOOM_LOG") == "debug") {
    fmt::print(stderr, "voxloom: {}: {}\n", level == LogLevel::warning ? "warning" : "debug",
               message);
  }
}

}  // namespace

int64_t parse_size(const std::string& text) {
  const size_t digits = text.find_last_of("0123456789.") + 1;
  const std::string suffix = lower_case(trimmed(text.substr(digits)));
  const std::string_view prefixes = "bkmgt";
  const size_t power = suffix.empty() ? 0 : prefixes.find(suffix[0]);
  const std::string rest = suffix.empty() ? "" : suffix.substr(1);
  const auto number = parse_number(text.substr(0, digits));
  if (number && power != std::string_view::npos && (rest.empty() || rest == "b" || rest == "ib")) {
    const double bytes = std::ldexp(vx::value_of<double>(*number), 10 * static_cast<int>(power));
    if (bytes >= 1) {
      return vx::cast<int64_t>(bytes);
    }
  }
  fail(Kind::usage, "'{}' is no size; write it like 64M or 2G", text);
}

Options host::completed(Options options) {
  const SettingSources settings(options.project_folder);
  fall_back(options.device, settings.find("device").text);
  fall_back(options.device, std::string("auto"));
  options.threads = thread_count(options, settings);
  fall_back(options.threading, settings.find("threading").text);
  fall_back(options.threading, std::string(builtin_layer));
  options.memory =
      options.memory == 0 ? memory_in(settings.find("memory")) : checked_memory(options.memory);
  fall_back(options.cache_folder, settings.folder("cache_dir"));
  fall_back(options.cache_folder, user_folder("XDG_CACHE_HOME", ".cache"));
  fall_back(options.scratch_folder, settings.folder("scratch_dir"));
  if (!options.only_plugin_paths) {
    for (const auto& [folder, origin] : settings.plugin_folders()) {
      options.plugin_paths.push_back(folder);
    }
    options.plugin_paths.push_back(bundled_plugin_folder());
  }
  options.log = options.log ? options.log : log_to_stderr;
  return options;
}

std::vector<Setting> effective_settings(const Options& options) {
  const Options full = completed(options);
  const SettingSources sources(options.project_folder);
  std::vector<Setting> settings;
  const auto add = [&](const std::string& name, const std::string& value, bool given) {
    settings.push_back({name, value, given ? "option" : sources.origin(name)});
  };
  add("device", full.device, !options.device.empty());
  add("memory", full.memory == 0 ? "" : size_text(full.memory), options.memory != 0);
  add("threads", std::to_string(full.threads), options.threads != 0);
  add("threading", full.threading, !options.threading.empty());
  add("scratch_dir", full.scratch_folder, !options.scratch_folder.empty());
  add("cache_dir", full.cache_folder, !options.cache_folder.empty());
  for (const std::filesystem::path& path : options.plugin_paths) {
    add("plugin_path", path, true);
  }
  if (!options.only_plugin_paths) {
    for (const auto& [folder, origin] : sources.plugin_folders()) {
      settings.push_back({"plugin_path", folder, origin});
    }
    settings.push_back({"plugin_path", bundled_plugin_folder(), "default"});
  }
  return settings;
}

uint32_t host::masked_features() {
  uint32_t mask = 0;
  for (const std::string& name : parts_of(variable("VOXLOOM_MASK_FEATURES"), ',')) {
    if (name != "float64") {
      fail(Kind::usage, "VOXLOOM_MASK_FEATURES takes float64, not '{}'", name);
    }
    mask |= VX_FEATURE_FLOAT64;
  }
  return mask;
}

}  // namespace voxloom
