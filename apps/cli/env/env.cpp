#include "env/sections.hpp"

namespace cli {
namespace {

Paths paths_of(const std::vector<voxloom::Setting>& settings, std::string_view name) {
  Paths paths;
  for (const voxloom::Setting& setting : settings) {
    if (setting.name == name) {
      paths.emplace_back(setting.value);
    }
  }
  return paths;
}

Json settings_section(const std::vector<voxloom::Setting>& settings) {
  Json list = Json::array();
  for (const auto& [name, value, origin] : settings) {
    list.push_back({{"name", name}, {"value", text_or_null(value)}, {"origin", origin}});
  }
  return list;
}

}  // namespace

ExitStatus env(const CommandLine& line) {
  std::vector<voxloom::Setting> settings;
  Survey found;
  try {
    settings = voxloom::effective_settings(line.options);
  } catch (const voxloom::Error& error) {
    found.problems = {fmt::format("nothing can run with these settings: {}", error.what())};
  }
  if (!settings.empty()) {
    found = survey(line, paths_of(settings, "plugin_path"));
  }
  Json system = system_section();
  system["vector_target"] = found.vector_target;
  Json report = {
      {"voxloom", build_section()},
      {"system", system},
      {"limits", limits_section()},
      {"threading", found.threading},
      {"libraries", libraries_section(found.libraries, line.timeout)},
      {"devices", found.devices},
      {"absent_backends", found.absent_backends},
      {"plugins", found.loaded},
      {"rejected_plugins", found.rejected},
      {"cache", settings.empty() ? Json() : cache_section(paths_of(settings, "cache_dir").front())},
      {"settings", settings_section(settings)},
      {"variables", variables_section()},
      {"problems", found.problems}};
  bool passed = true;
  if (line.self_test) {
    Json& verdicts = report["self_test"] = Json::array();
    passed = !found.devices.empty();
    for (const Json& device : found.devices) {
      verdicts.push_back(self_test(device.at("id"), found.options, line.timeout));
      passed = passed && verdicts.back().at("status") == "passed";
    }
  }
  fmt::print("{}", line.json ? json_text(report) : outline_text(json_text(report)));
  return passed ? all_done : something_failed;
}

}  // namespace cli
